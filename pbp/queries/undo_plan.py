"""What undoing an event would change, or why it cannot be undone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import QuerySet
from pydantic import ValidationError

from games import core
from games.core import AnyTable
from games.fields import fold
from games.refusal import Refusal
from pbp import state
from pbp.campaigns.models import Campaign, Change, Event, Party
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.merge import ConflictError, merge
from pbp.play.models import Procedure
from pbp.queries import clocks, languages, undo_squads
from pbp.queries.cast import Cast
from pbp.queries.scene import Scene
from pbp.queries.sheet_history import differences
from pbp.queries.undo_dice import LaterDice
from pbp.threads.models import Thread

NPC_VERBS = (Verb.ADD_NPCS, Verb.COPY_NPC, Verb.RESIZE_SQUAD, Verb.SET_NPCS_STANDING)
LANGUAGE_VERBS = (Verb.ADD_LANGUAGES, Verb.REMOVE_LANGUAGE, Verb.SET_LANGUAGES)
CLOCK_VERBS = (
    *(Verb.ADD_CLOCK, Verb.TICK_CLOCK, Verb.EDIT_CLOCK),
    *(Verb.SHOW_CLOCK, Verb.PUT_CLOCK_AWAY, Verb.DELETE_CLOCK),
)
VERBS = (
    Verb.MAKE_MOVE,
    Verb.CLOSE_SESSION,
    Verb.EDIT_SHEET,
    Verb.LAPSE,
    *CLOCK_VERBS,
    *LANGUAGE_VERBS,
    *NPC_VERBS,
)
MECHANICAL = {
    "campaign": ("rules", "shared", "session", "languages", "clocks"),
    "party": ("state",),
    "character": ("sheet", "name", "squad", "status", "cut", "languages"),
    "procedure": ("state",),
}
STATE = {"rules": "settings", "shared": "shared", "state": "party"}  # columns, as a Table has them
Target = Campaign | Party | Character | Procedure


@dataclass
class Step:
    """One value that an event changed, and what undoing the event would make it."""

    target: Target
    field: str
    before: Any
    after: Any
    restored: Any = None


def plan(campaign: Campaign, event: Event) -> list[Step]:
    """What undoing it would change, or a Refusal that says why it cannot be undone."""
    if event.rolled:
        raise Refusal("This rolled, voided or revealed dice. Dice are voided, never undone.")
    if campaign.events.filter(verb=Verb.UNDO, result=event.key).exclude(summary="").exists():
        raise Refusal("This has already been undone.")
    steps = list(_steps(campaign, event)) if event.verb in VERBS else []
    if not steps:
        raise Refusal("This changed nothing in the game that can be put back.")
    for step in steps:
        if isinstance(step.target, Procedure):
            step.restored = _earlier_test(campaign, step.target, step)
        elif step.field == "clocks":
            step.restored = clocks.undone(campaign.clocks, step.before, step.after)
        elif step.field == "languages" and not isinstance(step.target, Party):
            step.restored = languages.undone(step.target.languages, step.before, step.after)
        else:
            step.restored = _earlier_value(campaign, step)
    if event.verb == Verb.EDIT_SHEET:
        for who, column, value in list(undo_squads.latecomers(campaign, _by_character(steps))):
            steps.append(Step(who, column, value, getattr(who, column)))
            steps[-1].restored = _earlier_value(campaign, steps[-1])
    if event.verb in (Verb.EDIT_SHEET, *NPC_VERBS):
        undo_squads.check(campaign, _by_character(steps))
    if event.verb not in LANGUAGE_VERBS and (what := _relied_on(campaign, event, steps)):
        raise Refusal(
            f"Dice rolled since may have relied on {what}. "
            "Void those rolls first, or make the change by hand."
        )
    return steps


def _by_character(steps: list[Step]) -> undo_squads.Restored:
    found: dict[Character, dict[str, Any]] = {}
    for step in steps:
        if isinstance(step.target, Character):
            found.setdefault(step.target, {})[step.field] = step.restored
    return found


def _steps(campaign: Campaign, event: Event) -> Iterator[Step]:
    changes = [c for c in event.changes.order_by("id") if c.field in MECHANICAL.get(c.kind, ())]
    rows: dict[str, QuerySet[Any]] = {
        "party": campaign.parties.all(),
        "character": campaign.characters.all(),
        "procedure": Procedure.objects.filter(campaign=campaign),
    }
    for key in dict.fromkeys((each.kind, each.target, each.field) for each in changes):
        kind, number, field = key
        run = [each for each in changes if (each.kind, each.target, each.field) == key]
        target = campaign if kind == "campaign" else rows[kind].filter(number=number).first()
        if target is None:
            raise Refusal(f"The {kind} that this changed no longer exists.")
        yield Step(target, field, run[0].before, run[-1].after)


def _orders(campaign: Campaign) -> dict[str, type[core.Procedure]]:
    return {each.kind: each for each in campaign.rulebook.procedure_types if each.only_prompts}


def overtaken(campaign: Campaign, changes: QuerySet[Change]) -> set[int]:
    """The events among these after which a turn order has moved on, as it does at every turn."""
    if not (shapes := _orders(campaign)):
        return set()
    states = changes.filter(kind="procedure", field="state").order_by("id")
    left = {(e, int(n)): after for e, n, after in states.values_list("event", "target", "after")}
    rows = Procedure.objects.filter(
        campaign=campaign, kind__in=list(shapes), number__in={number for _, number in left}
    )
    now = {row.number: shapes[row.kind].model_validate(row.state) for row in rows}
    return {
        event
        for (event, number), after in left.items()
        if number in now and now[number] != type(now[number]).model_validate(after)
    }


def named(step: Step) -> str:
    if isinstance(step.target, Character):
        what = "place in play" if step.field in ("status", "cut") else step.field
        return f"{step.target.name}’s {what}"
    if isinstance(step.target, Party):
        return "the party’s turn or round"
    if isinstance(step.target, Procedure):
        return "the turn order" if step.target.kind in _orders(step.target.campaign) else "the test"
    return {
        "rules": "the table’s rules",
        "session": "the session",
        "languages": "the campaign’s languages",
    }.get(step.field, "what the whole table shares")


def _changed_since(step: Step, unlogged: str = "") -> Refusal:
    advice = f"{unlogged} Otherwise undo" if unlogged and step.field == "sheet" else "Undo"
    return Refusal(
        f"Something has changed {named(step)} since. "
        f"{advice} the later change first, or make this one by hand."
    )


def _earlier_value(campaign: Campaign, step: Step) -> Any:
    game = campaign.rulebook
    shape: type[core.Stored] | None = {
        "rules": game.settings_type,
        "shared": game.shared_type,
        "state": game.party_type,
        "sheet": game.sheet_type,
    }.get(step.field)

    def today(value: Any) -> Any:
        """In today's layout, since the event may be older than an upgrade."""
        return state.stored(shape.model_validate(value)) if shape else value

    try:
        values = (getattr(step.target, step.field), step.after, step.before)
        restored = today(merge(*map(today, values)))
    except (ConflictError, ValidationError) as error:
        raise _changed_since(step, game.unlogged_changes) from error
    if step.field == "name":
        others = campaign.characters.exclude(pk=step.target.pk).values_list("name", flat=True)
        if fold(restored) in map(fold, others):
            raise Refusal(f"Another character is now called {restored}.")
    return restored


def _earlier_test(campaign: Campaign, row: Procedure, step: Step) -> core.Procedure:
    """A test's state is restored whole, never merged. One that the event opened is closed."""
    shape = next(each for each in campaign.rulebook.procedure_types if each.kind == row.kind)
    now = shape.model_validate(row.state)
    if now != shape.model_validate(step.after):
        raise _changed_since(step)
    earlier = now.but(done=True) if step.before is None else shape.model_validate(step.before)
    if earlier.revealed() < now.revealed():
        raise Refusal("This revealed a secret choice, and what has been seen cannot be unseen.")
    if row.thread.archived and not earlier.done:
        raise Refusal("Its thread is archived. Take it out of the archive first.")
    return earlier


def tables(campaign: Campaign, steps: list[Step]) -> Iterator[tuple[Party, AnyTable, AnyTable]]:
    """Each party's table as it stands, and as the steps would leave it, sheets and tests aside."""
    cast = Cast(campaign)
    for party in campaign.parties.order_by("number"):
        own = [step for step in steps if step.target in (campaign, party) and step.field in STATE]
        if own:
            # A party may have no open thread left, and its table is all that is wanted.
            now = undone = Scene(campaign, Thread(campaign=campaign, party=party), cast=cast).table
            for step in own:
                name = STATE[step.field]
                shape = type(getattr(now, name))
                undone = replace(undone, **{name: shape.model_validate(step.restored)})
            yield party, now, undone


def _relied_on(campaign: Campaign, event: Event, steps: list[Step]) -> str:
    """What later dice may have relied on, if anything."""
    dice = LaterDice(campaign, event, VERBS)
    if not dice.events.exists():
        return ""
    for step in steps:
        target = step.target
        if isinstance(target, Procedure):
            relied = dice.in_test(target)
        elif isinstance(target, Character):
            unseen = step.field == "sheet" and not differences(
                campaign.rulebook, target.sheet, step.restored
            )
            relied = not unseen and dice.read_sheet(target)
        else:
            relied = step.field == "session"
        if relied:
            return named(step)
    for party, now, undone in tables(campaign, steps):
        if dice.read_table(now, undone, party):
            return named(next(s for s in steps if s.target in (campaign, party)))
    return ""
