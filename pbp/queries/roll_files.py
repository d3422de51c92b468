"""The roll log as one viewer may download it: as JSON, as CSV, or as a page's proofs."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from games.dice.log import FORMAT, commitment
from pbp import access
from pbp.access import Viewer
from pbp.queries.rolls import rolls_in
from pbp.rolls.models import Entry

BATCH = 200
_HEADER = ("n", "prev", "time", "kind", "roller", "next", "digest", "sig")
_COLUMNS = ("entry", "time", "roller", "state", "label", "notation", "dice", "working")


def _batches(entries: QuerySet[Entry], first: int = 0) -> Iterator[list[Entry]]:
    """By ranges of numbers, so that a slow download holds neither memory nor a cursor."""
    while batch := list(entries.filter(n__gte=first).order_by("n")[:BATCH]):
        yield batch
        first = batch[-1].n + 1


def _header(entry: Entry) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in _HEADER}


def as_logged(viewer: Viewer, entry: Entry) -> dict[str, Any]:
    return _header(entry) | {"body": entry.body if viewer.sees(entry.audience) else None}


def json_log(viewer: Viewer, first: int = 0) -> Iterator[str]:
    yield f'{{"format": "{FORMAT}", "campaign": "{viewer.campaign.log_id}", "entries": ['
    separator = "\n"
    for batch in _batches(access.entries(viewer).defer("captions"), first):
        yield separator + ",\n".join(json.dumps(as_logged(viewer, entry)) for entry in batch)
        separator = ",\n"
    yield "\n]}\n"


def _as_text(cell: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = str(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _typed(words: str) -> str:
    """Nor should it read a label or a name such as 007 or 1/2 as a number or a date."""
    return f"'{words}" if re.fullmatch(r"[\d\s.,:/%()$£€eE+-]*\d[\s%)]*", words) else words


def _csv(rows: Iterable[Sequence[object]]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(map(_as_text, row) for row in rows)
    return lines.getvalue()


def _rows(viewer: Viewer, entry: Entry, name: str) -> Iterator[Sequence[object]]:
    readable = viewer.sees(entry.audience)
    states = {
        "sealed": not readable,
        "secret": readable and entry.audience,
        "revealed": entry.revealed and not entry.audience,
        "void": entry.voided,
    }
    start = (
        entry.n,
        entry.time,
        _typed(name),
        " ".join(state for state in states if states[state]),
    )
    if not readable:
        yield (*start, "", "", "", "")
        return
    for each in rolls_in(entry):
        faces = " ".join(str(die.face) for die in each.new_dice)
        yield (*start, _typed(each.label), each.roll.notation, faces, each.roll.working)


def csv_log(viewer: Viewer) -> Iterator[str]:
    names = dict(viewer.campaign.seats.values_list("roller", "name"))
    yield "\ufeff" + _csv([_COLUMNS])  # without the mark, Excel misreads accents
    for batch in _batches(access.entries(viewer).filter(kind="roll")):
        yield _csv(
            row for entry in batch for row in _rows(viewer, entry, names.get(entry.roller, ""))
        )


def promise_of(entry: Entry) -> str:
    """The commitment that a readable roll entry's seed answers."""
    return commitment(bytes.fromhex(json.loads(entry.body)["seed"]))


def proofs(viewer: Viewer, numbers: Sequence[int], since: int | None) -> dict[str, Any]:
    """What the browser needs to check these rolls, and to follow the chain on from `since`."""
    entries = access.entries(viewer).order_by("n")
    rolls = list(access.unsealed_entries(viewer).filter(kind="roll", n__in=numbers))
    promises = access.entries(viewer).filter(next__in=[promise_of(entry) for entry in rolls])
    chain = entries.reverse()[:1] if since is None else entries.filter(n__gte=since)[:BATCH]
    headers = list(chain.values(*_HEADER))
    own = viewer.seat.roller if viewer.seat and not viewer.borrowed else None
    return {
        "campaign": viewer.campaign.log_id,
        "chain": headers,
        "more": len(headers) == BATCH,
        "rolls": [
            as_logged(viewer, entry) | {"form": entry.form if entry.roller == own else ""}
            for entry in rolls
        ],
        "promises": list(promises.values(*_HEADER)),
        # Last, so that it holds the key of everything above.
        "opens": [as_logged(viewer, entry) for entry in entries.filter(kind="open")],
    }
