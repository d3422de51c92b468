"""Checking that an imported game's state is valid, and that all that it names is there."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager

from pydantic import ValidationError

from games import references, survey
from games.core import Stored
from games.refusal import Refusal
from pbp import audience
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Change, Seat
from pbp.play.models import Procedure
from pbp.queries.awaited import awaited
from pbp.queries.cast import Cast
from pbp.queries.scene import Scene
from pbp.rolls.models import Entry
from pbp.threads.models import Post, Thread
from pbp.transfer import archive
from pbp.transfer.database import BATCH

State = tuple[str, type[Stored] | None, object]  # its name, the type that it must be, and itself


def check(campaign: Campaign) -> None:
    entries = Entry.objects.filter(campaign=campaign, kind="roll").values_list("n", "captions")
    known = references.Known(
        characters=set(campaign.characters.values_list("number", flat=True)),
        rolls={n: len(captions) for n, captions in entries.iterator(BATCH)},
    )
    for states in (_states(campaign), _history(campaign)):
        with closing(states):  # and so its cursor, which a refusal's rollback would take away
            for what, kind, state in states:
                _check_state(what, kind, state, known)
    _check_design(campaign)
    tests = Procedure.objects.filter(campaign=campaign).values("number")
    moves = Post.objects.filter(thread__campaign=campaign, procedure__isnull=False)
    if stray := moves.exclude(procedure__in=tests).order_by("pk").first():
        raise archive.damaged(f"a post is of test {stray.procedure}, which is not in the file")
    _check_every_scene(campaign)


def _check_design(campaign: Campaign) -> None:
    try:
        if designer := campaign.rulebook.designer:
            designer.check()
    except Refusal as refusal:
        why = refusal.message.removesuffix(".")
        raise archive.damaged(f"the sheet's design breaks the rules: {why}") from None


def _check_state(
    what: str, kind: type[Stored] | None, state: object, known: references.Known
) -> None:
    if kind is None:
        raise archive.newer(f"{what} is of an unknown kind")
    try:
        references.check(kind, state, known)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the whole"
        why = first["msg"].removeprefix("Value error, ")
        raise archive.damaged(f"{what} breaks the rules at {place!r}: {why}") from None


def _states(campaign: Campaign) -> Generator[State, None, None]:
    game = campaign.rulebook
    yield "the campaign's rules", game.settings_type, campaign.rules
    yield "the campaign's state", game.shared_type, campaign.shared
    for party in campaign.parties.all():
        yield f"party {party.number}", game.party_type, party.state
    for character in campaign.characters.iterator():
        yield f"the sheet of character {character.number}", game.sheet_type, character.sheet
    kinds = {each.kind: each for each in game.procedure_types}
    for row in Procedure.objects.filter(campaign=campaign).iterator(BATCH):
        yield f"test {row.number}", kinds.get(row.kind), row.state
        if row.state["id"] != row.number:
            raise archive.damaged(f"test {row.number} holds another's state")
        if row.open == row.state.get("done", False):
            raise archive.damaged(f"test {row.number} is both open and finished")


def _history(campaign: Campaign) -> Generator[State, None, None]:
    """The GM's log reads these out, and an undo puts them back."""
    game = campaign.rulebook
    types: dict[tuple[str, str], type[Stored]] = {
        ("campaign", "rules"): game.settings_type,
        ("campaign", "shared"): game.shared_type,
        ("party", "state"): game.party_type,
        ("character", "sheet"): game.sheet_type,
    }
    kinds = {each.kind: each for each in game.procedure_types}
    tests = Procedure.objects.filter(campaign=campaign)
    of_test = {str(number): kinds[kind] for number, kind in tests.values_list("number", "kind")}
    targets = {
        name: {str(number) for number in rows.values_list("number", flat=True)}
        for name, rows in (
            ("seat", campaign.seats),
            ("party", campaign.parties),
            ("character", campaign.characters),
            ("thread", campaign.threads),
            ("procedure", tests),
        )
    }
    for change in Change.objects.filter(campaign=campaign).iterator(BATCH):
        what = f"the history of {change.kind} {change.target!r}"
        if change.kind in targets and change.target not in targets[change.kind]:
            raise archive.damaged(f"it has {what}, which is not in the file")
        if kind := types.get((change.kind, change.field)):
            yield what, kind, change.before
            yield what, kind, change.after
        elif (change.kind, change.field) == ("procedure", "state"):
            for state in [change.after] if change.before is None else [change.before, change.after]:
                yield what, of_test[change.target], state
                if str(state["id"]) != change.target:
                    raise archive.damaged(f"{what} holds another's state")


@contextmanager
def _fitting(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise archive.damaged(f"{what} does not fit together ({error!r})") from error


def _check_every_scene(campaign: Campaign) -> None:
    """Pieces that are each valid may still not fit together, as a contest with one side."""
    game, cast = campaign.rulebook, Cast(campaign)
    gm = cast.onlooker(Viewer(campaign, campaign.seats.filter(role=Seat.Role.GM)[0]))
    kinds = {each.kind: each for each in game.procedure_types}
    finished = Procedure.objects.filter(campaign=campaign, open=False)
    # A party may have no thread, and the GM's log still reads its table.
    threads = [Thread(campaign=campaign, party=party) for party in campaign.parties.all()]
    threads += campaign.threads.select_related("party").order_by("-number")
    for place, thread in enumerate({(t.party_id, t.audience): t for t in threads}.values()):
        scene = Scene(campaign, thread, cast=cast)
        where = f"thread {thread.number}" if thread.pk else f"party {thread.party.number}"
        with _fitting(f"the game in {where}"):
            if place == 0:
                survey.sheets(game, scene.table)
            if thread.audience == audience.EVERYONE:
                survey.party(game, scene.table)
            if scene.rows or thread.audience == audience.EVERYONE:
                awaited(cast, survey.scene(game, scene.table, gm), thread, overdue=False)
        here = finished.filter(thread__party=thread.party, thread__audience=thread.audience)
        for row in here.iterator(BATCH):
            with _fitting(f"test {row.number}"):
                survey.told(kinds[row.kind].model_validate(row.state), scene.table, gm)
