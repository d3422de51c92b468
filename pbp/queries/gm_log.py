"""The GM's log: events and the changes in them that a GM may read."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from itertools import groupby

from django.db.models import Q, QuerySet

from games import clocks
from pbp import access
from pbp.access import Viewer
from pbp.campaigns.models import Change, Event, Seat
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.play.models import Procedure
from pbp.queries import undo_plan
from pbp.queries.scene import Scene
from pbp.queries.sheet_history import changed_facts, differences
from pbp.queries.sizes import PAGE_BYTES, fitting
from pbp.threads.models import Post

PAGE = 30
_IN_PLAY = (Verb.MAKE_MOVE, Verb.RULE_ON_ALL, Verb.LAPSE, Verb.VOID)
KINDS = {
    "gm": ("Everything a GM did", Q(by_gm=True)),
    "play": ("Moves and rulings", Q(verb__in=_IN_PLAY)),
    "edits": ("Sheets edited by hand", Q(verb__in=[Verb.EDIT_SHEET, *undo_plan.LANGUAGE_VERBS])),
    "npcs": ("NPCs added and retired", Q(verb__in=[Verb.MAKE_NPC, *undo_plan.NPC_VERBS])),
    "clocks": ("Clocks", Q(verb__in=undo_plan.CLOCK_VERBS)),
    "sessions": ("Sessions closed", Q(verb=Verb.CLOSE_SESSION)),
    "undo": ("Undos", Q(verb=Verb.UNDO)),
    "table": ("Moderation and settings", ~Q(verb__in=[*_IN_PLAY, *undo_plan.VERBS, Verb.UNDO])),
}
# Nothing else is ever read out: the game's state holds hands of cards and scripts.
_READABLE = Q(kind="character", field="sheet") | Q(
    kind="campaign",
    field__in=["name", "colour", "pace", "public", "recruiting", "approves_characters"],
)


@dataclass
class Row:
    event: Event
    details: list[str] = field(default_factory=list)
    undoable: bool = False  # as far as can be told without asking what has happened since
    undone: bool = False
    post: str = ""  # the key of the post that it made, or that it was about


def matching(
    viewer: Viewer, kind: str = "", who: Seat | None = None, character: Character | None = None
) -> QuerySet[Event]:
    events = access.logged_events(viewer)
    if kind:
        events = events.filter(KINDS[kind][1])
    if who:
        events = events.filter(seat=who)
    if character:
        theirs = Change.objects.filter(
            campaign=viewer.campaign, kind="character", target=str(character.number)
        )
        events = events.filter(pk__in=theirs.values("event"))
    return events.select_related("seat").order_by("-id")


def _size(row: Row) -> int:
    return sum(len(escape(text).encode()) + 30 for text in (row.event.summary, *row.details))


def rows(viewer: Viewer, events: list[Event]) -> list[Row]:
    """For the first of these events, newest first: as many as fit on a page."""
    found = {event.pk: Row(event) for event in events}
    changes = Change.objects.filter(event__in=list(found))
    names = dict(access.characters(viewer).values_list("number", "name"))
    told = [event for event in events if event.verb != Verb.EDIT_SHEET]  # whose summary says it all
    readable = changes.filter(_READABLE, event__in=told).order_by("-event", "id")
    room = PAGE_BYTES
    for pk, group in groupby(readable.iterator(chunk_size=50), lambda change: change.event_id):
        found[pk].details = [said for each in group for said in _in_words(viewer, each, names)]
        if (room := room - _size(found[pk])) < 0:
            break  # the rest will be cut
    found = {row.event.pk: row for row in fitting(found.values(), _size)}
    undos = access.logged_events(viewer).filter(verb=Verb.UNDO)
    undone = set(undos.filter(result__in=[e.key for e in events]).values_list("result", flat=True))
    changed = set(changes.filter(kind__in=undo_plan.MECHANICAL).values_list("event", flat=True))
    changed -= undo_plan.overtaken(viewer.campaign, changes)
    posts = _posts(viewer, events)
    for pk, row in found.items():
        row.post = posts[pk]
        row.undone = row.event.key in undone
        mechanical = pk in changed and row.event.verb in undo_plan.VERBS
        row.undoable = mechanical and not (
            row.event.rolled or row.undone or viewer.campaign.game_missing
        )
    return list(found.values())


def _posts(viewer: Viewer, events: list[Event]) -> dict[int, str]:
    # Asked of `access` directly, the database would read every post of the campaign.
    near = Post.objects.filter(Q(event__in=events) | Q(key__in=[each.result for each in events]))
    columns = ("event", "key", "audience", "thread__audience", "thread__campaign")
    seen = [
        (event, key)
        for event, key, *audiences, campaign in near.order_by("-id").values_list(*columns)
        if campaign == viewer.campaign.pk and all(map(viewer.sees, audiences))
    ]
    made, keys = dict(seen), {key for _, key in seen}
    return {e.pk: e.result if e.result in keys else made.get(e.pk, "") for e in events}


def _in_words(viewer: Viewer, change: Change, names: dict[int, str]) -> list[str]:
    if change.kind == "campaign":
        before, after = (_setting(change.field, each) for each in (change.before, change.after))
        return [f"{change.field.replace('_', ' ').capitalize()}: {before} → {after}"]
    changed = differences(viewer.campaign.rulebook, change.before, change.after)
    return [f"{names.get(int(change.target))}: {'; '.join(changed)}"] if changed else []


def _setting(name: str, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value} hours" if name == "pace" else str(value or "none chosen")


def foreseen(viewer: Viewer, steps: list[undo_plan.Step]) -> list[str]:
    """What an undo would do, in words that hold none of the game's secrets."""
    campaign, game = viewer.campaign, viewer.campaign.rulebook
    said = []
    for step in steps:
        target = step.target
        if isinstance(target, Procedure):
            table = Scene(campaign, target.thread, also=[target.number]).table
            what = "is closed" if step.restored.done else "goes back a step"
            what = "opens again" if not (target.open or step.restored.done) else what
            said.append(f"“{step.restored.title(table)}” {what}.")
        elif isinstance(target, Character) and step.field == "sheet":
            changed = differences(game, target.sheet, step.restored)
            said += [f"{target.name}: {'; '.join(changed)}"] if changed else []
        elif step.field == "status":
            said.append(f"{target} {'is retired' if step.restored == 'retired' else 'comes back'}.")
        elif step.field == "clocks":
            changes = clocks.changes(clocks.read(campaign.clocks), step.restored)
            said += [clocks.foreseen(*each) for each in changes]
        elif step.field == "languages":
            said.append(f"{target}, languages: {', '.join(step.restored) or 'none'}.")
        elif step.field in ("name", "session"):
            said.append(f"{step.field.title()}: {getattr(target, step.field)} → {step.restored}")
    for _, now, undone in undo_plan.tables(campaign, steps):
        said += changed_facts(game.table_facts(now), game.table_facts(undone))
    return list(dict.fromkeys(said)) or [f"Put back: {undo_plan.named(step)}." for step in steps]


def unannounced(viewer: Viewer, steps: list[undo_plan.Step]) -> bool:
    """Whether an undo would leave no line, since it touches only clocks that end up unseen."""
    now = clocks.read(viewer.campaign.clocks)
    return all(
        step.field == "clocks"
        and not any(clocks.told(*each) for each in clocks.changes(now, step.restored))
        for step in steps
    )


def takes_a_clock_away(viewer: Viewer, steps: list[undo_plan.Step]) -> bool:
    """Whether an undo would take from the players a clock that they have seen."""
    now = clocks.read(viewer.campaign.clocks)
    return any(
        clocks.leaves_sight(*each)
        for step in steps
        if step.field == "clocks"
        for each in clocks.changes(now, step.restored)
    )
