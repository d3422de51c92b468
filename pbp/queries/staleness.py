"""What has happened since a move's form was drawn, in words that its sender may read."""

from __future__ import annotations

from django.db.models import QuerySet

from pbp import access
from pbp.access import Viewer
from pbp.campaigns.models import Change, Event
from pbp.queries.scene import Move
from pbp.queries.sheet_history import differences
from pbp.threads.models import Part, Thread

MOST = 5
ROLLED = "Its dice had already been rolled."


def _behind(version: int, stamped: str) -> int:
    """Each change raises a version by one."""
    known = stamped.isascii() and stamped.isdigit() and len(stamped) < 10
    return max(0, min(MOST, version - int(stamped))) if known else 0


def _latest(lines: QuerySet[Part], most: int) -> list[str]:
    told = lines.filter(kind=Part.Kind.LINE).exclude(text="").order_by("-id")
    return list(told.values_list("excerpt", flat=True)[:most])[::-1]


def last_word_on(viewer: Viewer, thread: Thread, test: int) -> list[str]:
    """A roll may have no line, and the line before it would still call for the roll."""
    rolls = access.unsealed_entries(viewer).filter(post__thread=thread, post__procedure=test)
    rolled = rolls.order_by("-n").values_list("post", flat=True).first()
    lines = access.parts(viewer, thread).filter(post__procedure=test, post__gte=rolled or 0)
    return _latest(lines, 1) or ([ROLLED] if rolled else [])


def told_by(viewer: Viewer, event: Event) -> list[str]:
    return _latest(access.parts(viewer).filter(post__event=event), MOST)


def since(viewer: Viewer, move: Move, stamp: str) -> list[str]:
    if not move.offer.rolls:
        return last_word_on(viewer, move.row.thread, move.row.number) if move.row else []
    test, sheet, *_ = [*stamp.split("."), ""]
    said = []
    if move.row:
        steps = Change.objects.filter(
            campaign=viewer.campaign, kind="procedure", target=str(move.row.number)
        ).order_by("-id")
        events = list(steps.values_list("event", flat=True)[: _behind(move.row.version, test)])
        said += _latest(access.parts(viewer).filter(post__event__in=events), MOST)
    if move.actor:
        edits = access.sheet_changes(viewer, move.actor).order_by("-id")
        missed = list(edits[: _behind(move.actor.version, sheet)])
        game = viewer.campaign.rulebook
        if changed := missed and differences(game, missed[-1].before, move.actor.sheet):
            said.append(f"{move.actor.name}: {'; '.join(changed)}.")
    return said or ["What goes into the roll is not as it was."]
