"""Undo: a new event that puts back what an earlier one changed. Dice are voided, never undone."""

from __future__ import annotations

from datetime import timedelta

from games import core
from games.results import Role
from pbp import audience, ledger, state
from pbp.actions.clocks import changing
from pbp.actions.play import record, room
from pbp.actions.posts import posting
from pbp.campaigns.models import Event
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.play.models import Procedure
from pbp.queries import old_lines
from pbp.queries.scene import main_thread
from pbp.queries.undo_plan import Step, plan
from pbp.rolls import witness
from pbp.threads.models import Part, Post


@ledger.records(Verb.UNDO, gm=True)
def undo(act: Act, event: Event) -> None:
    steps = plan(act.campaign, event)
    tests = [(step.target, step.restored) for step in steps if isinstance(step.target, Procedure)]
    room.check(act.campaign, sum((not earlier.done) - row.open for row, earlier in tests))
    for step in steps:
        if isinstance(step.target, Procedure):
            _put_test_back(act, step.target, step.restored)
        elif step.field == "clocks":
            changing.put_back(act, event, step.restored)
        elif isinstance(step.target, Character) and step.field == "sheet":
            sheet = act.campaign.rulebook.sheet_type.model_validate(step.restored)
            record.save_sheet(act, step.target, sheet)
        else:
            act.set(step.target, **{step.field: step.restored})
            listed = step.field == "languages"  # only GMs read the campaign's list
            hidden = step.target.npc if isinstance(step.target, Character) else listed
            act.noticed_by(audience.GMS if hidden else audience.EVERYONE)
    if event.verb in (Verb.ADD_NPCS, Verb.COPY_NPC):
        for npc in {step.target for step in steps if isinstance(step.target, Character)}:
            if npc.face == Character.Face.SHOWN:  # it stays only with those who met it in the story
                act.set(npc, face=Character.Face.WHEN_MET)
                act.noticed_by()
    if any(step.field != "clocks" for step in steps):  # a clock tells of itself, unless hidden
        _announce(act, event, steps)
        record.refresh(act)
    act.done(f"Undid: {event.summary}", event.key)


def _put_test_back(act: Act, row: Procedure, earlier: core.Procedure) -> None:
    """Its version goes on rising, so a form from before the undo is seen to be stale."""
    act.set(row, state=state.stored(earlier))
    row.open, row.overdue, row.version = not earlier.done, False, row.version + 1
    row.stage = earlier.stage()[:200] if row.open else ""
    row.deadline = act.now + timedelta(hours=act.campaign.pace) if row.open else None
    row.save()
    row.waits.all().delete()
    act.noticed_by(row.thread.audience)


def _taken_back(act: Act, part: Part) -> Part:
    role = Role(part.role or old_lines.role_of(act.campaign.rulebook, part.text))
    text = old_lines.UNDONE + part.text
    return posting.line(text, part.audience, role=old_lines.when_undone(role))


def _in_plain_sight(act: Act, post: Post, steps: list[Step]) -> list[Part]:
    """A test's own lines may all be folded, and a reader must still learn of the undo."""
    put_back = {step.target.number for step in steps if isinstance(step.target, Procedure)}
    if post.procedure is None or post.procedure not in put_back:
        return []
    table = record.scene_for(act, post.thread, also=[post.procedure]).table
    test = table.procedures[post.procedure]
    what = f"{'' if test.done else 'a step of '}“{test.title(table)}”"
    return [posting.line(f"The GM takes back {what}.", post.audience, role=Role.NEWS)]


def _announce(act: Act, event: Event, steps: list[Step]) -> None:
    """Each line is taken back before those who were told it, and no others."""
    posts = list(event.posts.select_related("thread").order_by("id"))
    said = Part.objects.filter(post__in=posts, kind=Part.Kind.LINE, current=True).exclude(text="")
    parts = list(said.order_by("id"))
    if event.verb == Verb.CLOSE_SESSION:  # the log stood as it said, and still does
        parts = [part for part in parts if not witness.is_one(part.text)]
    for post in posts:
        told = [part for part in parts if part.post_id == post.pk]
        if lines := [_taken_back(act, part) for part in told]:
            # A result that it changed is told again here, as it now stands.
            marks = [[number, place, 0, 0] for number, place, *_ in post.marks or ()]
            lines[:0] = _in_plain_sight(act, post, steps)
            posting.add(act, post.thread, lines=lines, marks=marks)
    if not parts:
        open_sheets = all(isinstance(s.target, Character) and not s.target.npc for s in steps)
        who = audience.of([event.seat.number] if event.seat else [])
        names_secrets = act.campaign.rulebook.has_hidden_fields  # as its summary may
        if open_sheets and event.verb == Verb.EDIT_SHEET and not names_secrets:
            who = audience.EVERYONE
        lines = [posting.line(f"Undone: {event.summary}", who)]
        posting.add(act, posts[0].thread if posts else main_thread(act.campaign), lines=lines)
