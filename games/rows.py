"""The answer to a `fields.Rows`. It is one text, so drafts and forms hold it like any other.

A browser sends `gear.@rows`, and for each row `gear.0.item` and the like. Beside its cells, a row
may send `@from` (its place when the form was drawn), `@place` and `@remove`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence

from pydantic import TypeAdapter, ValidationError

Typed = dict[str, str]  # one row's cells by their columns' names, and its `FROM`
FROM = "@from"
_MARKER = ".@rows"
_CELL = re.compile(r"(.+)\.([0-9]{1,9})\.([^.]+)")
_TYPED = TypeAdapter(list[Typed])


def packed(rows: Iterable[Mapping[str, str]]) -> list[str]:
    every = [{FROM: "", **row} for row in rows]
    return [json.dumps(every, ensure_ascii=False, sort_keys=True)] if every else []


def unpacked(answer: Sequence[str]) -> list[Typed] | None:
    """None if it is not a list of rows."""
    try:
        rows = _TYPED.validate_json(answer[0]) if any(answer) else []
    except ValidationError:
        return None
    return rows if all(FROM in row for row in rows) else None


def cells(row: Mapping[str, str]) -> Typed:
    return {name: text for name, text in row.items() if not name.startswith("@")}


def is_blank(row: Mapping[str, str]) -> bool:
    return not any(text.strip() for text in cells(row).values())


def origin(row: Mapping[str, str], among: int) -> int | None:
    """Which of the rows that the form was drawn with it is, or None for a new one."""
    place = _whole(row.get(FROM, ""))
    return place if place is not None and place < among else None


def in_words(answer: Sequence[str]) -> str:
    """Any field's answer, for a message."""
    rows = unpacked(answer)
    if not rows:
        return ", ".join(answer)
    return "; ".join(", ".join(filter(None, cells(row).values())) for row in rows)


def gathered(sent: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """A browser's answers, with each list's cells made into one answer."""
    lists: dict[str, dict[str, Typed]] = {
        name.removesuffix(_MARKER): {} for name in sent if name.endswith(_MARKER)
    }
    answers = {}
    for name, given in sent.items():
        if lists and (cell := _CELL.fullmatch(name)) and cell[1] in lists:
            lists[cell[1]].setdefault(cell[2], {})[cell[3]] = given[0] if given else ""
        elif not name.endswith(_MARKER):
            answers[name] = given
    return answers | {name: packed(_arranged(list(rows.values()))) for name, rows in lists.items()}


def _whole(text: str) -> int | None:
    return int(text) if re.fullmatch("[0-9]{1,9}", text.strip()) else None


def _arranged(rows: list[Typed]) -> list[Typed]:
    """A row that was given another place goes there, and the others close up round it."""
    places = {
        now: max(0, place - 1)
        for now, row in enumerate(rows)
        if (place := _whole(row.get("@place", ""))) not in (None, now + 1) and place is not None
    }
    order = [now for now in range(len(rows)) if now not in places]
    for now in sorted(places, key=places.__getitem__):
        order.insert(places[now], now)
    return [
        {FROM: row.get(FROM, ""), **cells(row)}
        for row in map(rows.__getitem__, order)
        if not row.get("@remove") and (row.get(FROM) or not is_blank(row))
    ]


def merged(began: list[Typed], typed: list[Typed], now: list[Typed]) -> tuple[list[Typed], bool]:
    """What was typed over `began`, as if over `now`, and whether it replaces another's change.

    A row that one side removed and the other changed stays, since it holds someone's text.
    """
    became = _followed(began, now)
    result, clash, sent = [], False, set()
    for row in typed:
        place = origin(row, len(began))
        sent.add(place)
        was = {} if place is None else began[place]
        changes = {name: text for name, text in cells(row).items() if text != was.get(name)}
        if place is not None and place in became:
            theirs = now[became[place]]
            clash |= any(theirs.get(n) not in (was.get(n), text) for n, text in changes.items())
            result.append(theirs | changes)
        elif changes:
            result.append(row | {FROM: ""})
    settled = {
        new for old, new in became.items() if old in sent or cells(began[old]) == cells(now[new])
    }
    return result + [row for place, row in enumerate(now) if place not in settled], clash


def _followed(began: list[Typed], now: list[Typed]) -> dict[int, int]:
    """Where each row went: to one that is the same, or else the likest that shares some text."""

    def likeness(old: int, new: int) -> tuple[bool, int]:
        was, got = cells(began[old]), cells(now[new])
        alike = (text for name, text in was.items() if text == got.get(name))
        return was == got, sum(len(text) for text in alike if not text.lstrip("-").isdigit())

    pairs = [(likeness(a, b), a, b) for a in range(len(began)) for b in range(len(now))]
    became: dict[int, int] = {}
    for like, old, new in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if any(like) and old not in became and new not in became.values():
            became[old] = new
    return became
