"""Undo: a new event that puts back what an earlier one changed. Dice are voided, never undone."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from pydantic import ValidationError

from games import core
from games.fields import fold
from games.refusal import Refusal
from pbp import audience, ledger
from pbp.campaigns.models import Campaign, Event, Party
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.merge import ConflictError, merge
from pbp.play import record
from pbp.play.models import Procedure
from pbp.play.scene import main_thread
from pbp.rolls.models import Entry
from pbp.threads import posting
from pbp.threads.models import Part

VERBS = ("make_move", "close_session", "edit_sheet", "lapse")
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
    if campaign.events.filter(verb="undo", result=event.key).exclude(summary="").exists():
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


def _moved_on(step: Step) -> Refusal:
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
        return record.stored(shape.model_validate(value)) if shape else value

    try:
        values = (getattr(step.target, step.field), step.after, step.before)
        restored = today(merge(*map(today, values)))
    except (ConflictError, ValidationError) as error:
        raise _moved_on(step) from error
    if step.field == "name":
        others = campaign.characters.exclude(pk=step.target.pk).values_list("name", flat=True)
        if fold(restored) in map(fold, others):
            raise Refusal(f"Another character is now called {restored}.")
    return restored


def _earlier_test(campaign: Campaign, row: Procedure, step: Step) -> core.Procedure:
    """A test goes back only as a whole. One that the event opened is closed."""
    shape = next(each for each in campaign.rulebook.procedure_types if each.kind == row.kind)
    now = shape.model_validate(row.state)
    if now != shape.model_validate(step.after):
        raise _moved_on(step)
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
    took_part = Q(post__character=target) | Q(kind=Part.Kind.LINE, text__contains=target.name)
    changed = later.filter(changes__kind="character", changes__target=str(target.number))
    return later.exists() and (changed.exists() or told.filter(took_part).exists())


@ledger.gm_action
def undo(act: Act, event: Event) -> None:
    steps = plan(act.campaign, event)
    for step in steps:
        if isinstance(step.target, Procedure):
            _put_test_back(act, step.target, step.restored)
        elif isinstance(step.target, Character) and step.field == "sheet":
            sheet = act.campaign.rulebook.sheet_type.model_validate(step.restored)
            record.save_sheet(act, step.target, sheet)
        else:
            act.set(step.target, **{step.field: step.restored})
            hidden = isinstance(step.target, Character) and step.target.npc
            act.noticed_by(audience.GMS if hidden else audience.EVERYONE)
    _announce(act, event, steps)
    record.refresh(act)
    act.done(f"Undid: {event.summary}", event.key)


def _put_test_back(act: Act, row: Procedure, earlier: core.Procedure) -> None:
    """Its version goes on rising, so a form from before the undo is seen to be stale."""
    act.set(row, state=record.stored(earlier))
    row.open, row.overdue, row.version = not earlier.done, False, row.version + 1
    row.stage = earlier.stage()[:200] if row.open else ""
    row.deadline = act.now + timedelta(hours=act.campaign.pace) if row.open else None
    row.save()
    row.waits.all().delete()
    act.noticed_by(row.thread.audience)


def _announce(act: Act, event: Event, steps: list[Step]) -> None:
    """Each line is taken back before those who were told it, and no others."""
    posts = list(event.posts.select_related("thread").order_by("id"))
    said = Part.objects.filter(post__in=posts, kind=Part.Kind.LINE, current=True).exclude(text="")
    parts = list(said.order_by("id"))
    for post in posts:
        told = [part for part in parts if part.post_id == post.pk]
        if lines := [posting.line(f"Undone: {part.text}", part.audience) for part in told]:
            posting.add(act, post.thread, lines=lines)
    if not parts:
        open_sheets = all(isinstance(s.target, Character) and not s.target.npc for s in steps)
        who = audience.of([event.seat.number] if event.seat else [])
        if open_sheets and event.verb == "edit_sheet":
            who = audience.EVERYONE
        lines = [posting.line(f"Undone: {event.summary}", who)]
        posting.add(act, posts[0].thread if posts else main_thread(act.campaign), lines=lines)
