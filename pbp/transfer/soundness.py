"""Checking that an imported campaign's roll log and game state are valid."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q
from pydantic import TypeAdapter, ValidationError

from games import fields
from games.core import Stored
from games.dice import verify
from games.dice.entries import Flaw, read_body
from games.refusal import Refusal
from pbp import audience
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Change, Seat
from pbp.play.models import Procedure
from pbp.queries.awaited import awaited
from pbp.queries.scene import Scene
from pbp.rolls.models import Entry
from pbp.transfer import archive
from pbp.transfer.database import BATCH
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
    for what, kind, state in _states(campaign):
        if kind is None:
            raise archive.newer(f"{what} is of an unknown kind")
        try:
            kind.model_validate(state)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "the whole"
            raise archive.damaged(f"{what} breaks the rules at {place!r}: {first['msg']}") from None
    _check_every_scene(campaign)


def _states(campaign: Campaign) -> Iterator[tuple[str, type[Stored] | None, object]]:
    """Every piece of the game's state, now and in its history, with the type that it must be."""
    game = campaign.rulebook
    yield "the campaign's rules", game.settings_type, campaign.rules
    yield "the campaign's state", game.shared_type, campaign.shared
    for party in campaign.parties.all():
        yield f"party {party.number}", game.party_type, party.state
    for character in campaign.characters.iterator():
        yield f"the sheet of character {character.number}", game.sheet_type, character.sheet
    kinds = {each.kind: each for each in game.procedure_types}
    types: dict[tuple[str, str], type[Stored] | None] = {
        ("campaign", "rules"): game.settings_type,
        ("campaign", "shared"): game.shared_type,
        ("party", "state"): game.party_type,
        ("character", "sheet"): game.sheet_type,
    }
    of_procedure = {}
    for row in Procedure.objects.filter(campaign=campaign).iterator(BATCH):
        of_procedure[str(row.number)] = kinds.get(row.kind)
        yield f"test {row.number}", kinds.get(row.kind), row.state
        if row.state["id"] != row.number:
            raise archive.damaged(f"test {row.number} holds another's state")
    for change in Change.objects.filter(campaign=campaign).iterator(BATCH):
        kind = types.get((change.kind, change.field))
        values = [change.before, change.after]
        if (change.kind, change.field) == ("procedure", "state"):
            kind, values = of_procedure.get(change.target), [each for each in values if each]
        for value in values if kind else ():
            yield f"the history of {change.kind} {change.target!r}", kind, value


def _check_every_scene(campaign: Campaign) -> None:
    """Pieces that are each valid may still not fit together, as a test of nobody's character."""
    gm = Viewer(campaign, campaign.seats.filter(role=Seat.Role.GM)[0])
    for thread in campaign.threads.select_related("party"):
        try:
            _ask_what_a_page_would(Scene(campaign, thread), gm)
        except Exception as error:
            flaw = f"the game in thread {thread.number} does not fit together ({error!r})"
            raise archive.damaged(flaw) from error


def _ask_what_a_page_would(scene: Scene, viewer: Viewer) -> None:
    table, onlooker = scene.table, scene.cast.onlooker(viewer)
    scene.game.status(table, onlooker)
    offers = list(scene.game.offers(table))
    for procedure in table.procedures.values():
        procedure.title(table)
        procedure.card(table, onlooker)
        procedure.default(table)
        offers += procedure.offers(table)
    awaited(scene.cast, offers, scene.thread, overdue=False)
    for move in scene.moves(viewer, offers):
        if move.offer.primary and not move.offer.blocked:
            fields.prefilled(move.offer.fields)
