"""What undoing an event would change, or why it cannot be undone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from pydantic import ValidationError

from games import core
from games.fields import fold
from games.refusal import Refusal
from pbp import state
from pbp.campaigns.models import Campaign, Event, Party
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.merge import ConflictError, merge
from pbp.play.models import Procedure
from pbp.rolls.models import Entry
from pbp.threads.models import Part

VERBS = (Verb.MAKE_MOVE, Verb.CLOSE_SESSION, Verb.EDIT_SHEET, Verb.LAPSE)
MECHANICAL = {
    "campaign": ("rules", "shared", "session"),
    "party": ("state",),
    "character": ("sheet", "name"),
    "procedure": ("state",),
}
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
        else:
            step.restored = _earlier_value(campaign, step)
        if _dice_relied_on(step.target, event):
            raise Refusal(
                f"Dice rolled since may have relied on {named(step)}. "
                "Void those rolls first, or make the change by hand."
            )
    return steps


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


def named(step: Step) -> str:
    if isinstance(step.target, Character):
        return f"{step.target.name}’s {step.field}"
    if isinstance(step.target, Party):
        return "the party’s turn or round"
    if isinstance(step.target, Procedure):
        return "the test"
    return {"rules": "the table’s rules", "session": "the session"}.get(step.field, "the table")


def _changed_since(step: Step) -> Refusal:
    return Refusal(
        f"Something has changed {named(step)} since. "
        "Undo the later change first, or make this one by hand."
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
        raise _changed_since(step) from error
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
        raise Refusal("The test’s thread is archived. Take it out of the archive first.")
    return earlier


def _dice_relied_on(target: Target, event: Event) -> bool:
    """Whether the game has since rolled or unsealed dice that stand, and that it may have shaped.

    Free rolls read nothing from the game. An NPC can shape a roll without being named in it.
    """
    entries = Entry.objects.filter(post__event=OuterRef("pk"))
    later = (
        Event.objects.filter(campaign=event.campaign_id, id__gt=event.pk, rolled=True)
        .filter(verb__in=VERBS)
        .filter(Exists(entries.filter(voided=False)) | ~Exists(entries))
    )
    if isinstance(target, Procedure):
        return later.filter(posts__procedure=target.number).exists()
    if isinstance(target, Party):
        return later.filter(posts__thread__party=target).exists()
    if isinstance(target, Campaign) or target.npc:
        return later.exists()
    in_those_tests = Q(post__procedure__in=later.values("posts__procedure"))
    told = Part.objects.filter(post__thread__campaign=event.campaign_id).filter(
        Q(post__event__in=later) | in_those_tests
    )
    changed = later.filter(changes__kind="character", changes__target=str(target.number))
    return later.exists() and (changed.exists() or _took_part(target, told))


def _took_part(character: Character, parts: QuerySet[Part]) -> bool:
    """Whether they spoke in these parts' posts, or a line among them is about them."""
    if parts.filter(post__character=character).exists():
        return True
    lines = parts.filter(kind=Part.Kind.LINE).values_list("characters", "text")
    # A line has no ids if an older release stored it, or if its game gives none.
    name = re.compile(rf"(?<!\w){re.escape(character.name)}(?!\w)")
    return any(
        character.number in about if about else name.search(text)
        for about, text in lines.iterator()
    )
