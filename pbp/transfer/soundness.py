"""Checking that an imported campaign's roll log and game state are valid."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q
from pydantic import TypeAdapter

from games.dice import verify
from games.dice.entries import Flaw, read_body
from games.refusal import Refusal
from pbp import audience
from pbp.campaigns.models import Campaign, Seat
from pbp.play.models import Procedure
from pbp.rolls.models import Entry
from pbp.transfer import archive, fit, maps, pages, post_polls
from pbp.transfer.progress import Say, counted

ENTRIES = "rolls.entry"


@dataclass
class _Caption:
    faces: list[int]
    working: str
    lenders: list[str]


_CAPTIONS = TypeAdapter(list[_Caption])


class _StreamingChecker(verify.Checker):
    """Keeps of an entry only what a later one needs, so that memory does not grow with the log."""

    def __init__(self, log_id: str, source: archive.Reader) -> None:
        self.recalled: set[int] = set()
        keys = []
        for n, row in enumerate(source.rows(ENTRIES)):
            body = _body(row) if row.get("kind") in ("open", "void") else {}
            # A campaign may have moved before. Its players' browsers are the judges of those keys.
            if body.get("reason") == "import":
                keys.append(str(body.get("key")))
            # `parent` is not signed, but a wrong one fails here or in `_shown_as_signed`.
            for earlier in (row.get("parent"), body.get("target")):
                if type(earlier) is int:
                    self.recalled |= {earlier, n}
        super().__init__(log_id, keys)

    def entry(self, position: int, entry: dict[str, Any]) -> None:
        super().entry(position, entry)
        del self.report.hashes[:-1]
        self.committed.clear()  # `check_game` asks the database for a repeated one
        if position not in self.recalled:
            self.rolls.pop(position, None)
            self.rollers.pop(position, None)


def check_log(source: archive.Reader, log_id: str, say: Say) -> tuple[int, str]:
    """Gives the log's length and newest hash."""
    checker = _StreamingChecker(log_id, source)
    try:
        hashes = checker.run(counted(source.rows(ENTRIES), say, "Verifying the roll log")).hashes
        if not hashes:
            raise archive.damaged("it has no roll log")
        for row in source.rows(ENTRIES):
            if not _shown_as_signed(row, voided=row["n"] in checker.voided):
                raise verify.Unsound(row["n"], "it would be shown otherwise than it was signed")
    except verify.Unsound as error:
        raise Refusal(f"The file's roll log is unsound at {error}.") from None
    return source.manifest.tables[ENTRIES].rows, hashes[-1]


def _body(row: Mapping[str, Any]) -> dict[str, Any]:
    try:
        return read_body(row["body"])
    except (Flaw, TypeError, KeyError):
        return {}  # the checker will name it


def _shown_as_signed(row: Mapping[str, Any], *, voided: bool) -> bool:
    """The columns beside an entry are not signed, so they must agree with what is."""
    try:
        rolls = json.loads(row["body"])["rolls"] if row["kind"] == "roll" else []
        captions = _CAPTIONS.validate_python(row["captions"])
        for roll, caption in zip(rolls, captions, strict=True):
            faces = [face for _, face in roll["dice"]]
            earlier = len(caption.faces) - len(faces) if "continues" in roll else 0
            if caption.faces[earlier:] != faces:
                return False
        parents = [roll["continues"][0] for roll in rolls if "continues" in roll]
        sealable = row["kind"] in ("roll", "note")
        return (row["voided"], row["parent"]) == (voided, min(parents, default=None)) and (
            sealable or row["audience"] == audience.EVERYONE
        )
    except (ValueError, TypeError, KeyError):
        return False


def check_game(campaign: Campaign) -> None:
    rollers = list(campaign.seats.values_list("roller", flat=True))
    procedures = Procedure.objects.filter(campaign=campaign)
    promises = Entry.objects.filter(campaign=campaign).exclude(next="-").values("next")
    repeated = promises.annotate(times=Count("pk")).filter(times__gt=1)
    misfits = Q(npc=False) & ~Q(squad="") | Q(cut=True) & (Q(squad="") | ~Q(status="retired"))
    for holds, flaw in (
        (not repeated.exists(), "its roll log commits to one seed twice"),
        (campaign.seats.filter(role=Seat.Role.GM).exists(), "it has no GM"),
        (len({*rollers, "-"}) == len(rollers) + 1, "a seat has no roller of its own"),
        (campaign.threads.filter(audience=audience.EVERYONE).exists(), "it has no open thread"),
        (not procedures.filter(number__gt=campaign.procedure_count), "its tests are miscounted"),
        (not campaign.characters.filter(misfits), "a squad has a member who cannot be in it"),
    ):
        if not holds:
            raise archive.damaged(flaw)
    post_polls.check(campaign)
    maps.check(campaign)
    pages.check(campaign)
    fit.check(campaign)
