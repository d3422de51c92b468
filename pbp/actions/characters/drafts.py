"""Characters in the making, kept on the server so that they follow their maker between devices.

A draft is no part of the game until it is finished, so only that goes through the ledger.
"""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, replace

from django.db import transaction

from games.fields import Answers
from games.making import Made
from games.refusal import Refusal
from pbp.actions.characters import sheets
from pbp.actions.posts.drafts import name_in_ledger
from pbp.campaigns.models import Event, Seat
from pbp.ledger import AlreadySent, Submission
from pbp.limits import quota
from pbp.queries.ledger_rows import events_of_draft, locked_campaign
from pbp.writing.models import SheetDraft

MAX_DRAFTS = 20
MAX_LENGTH = 50_000  # of one step: room for text that is over its limit and must be cut
_LEFT = "left:"


class StepMoved(Refusal):
    """Another tab or device has answered this step since its page was drawn."""

    def __init__(self, changes: Answers) -> None:
        super().__init__("This step was changed in another tab or on another device.")
        self.changes = changes


@dataclass(frozen=True)
class Save:
    step: str
    changes: Answers
    drawn: Answers  # the step's changes when its page was drawn
    page: str  # that page's own token
    pressed: bool  # a button sent it, and not the page by itself during the typing


def finishing_of(draft: SheetDraft) -> Event | None:
    events = events_of_draft(draft.seat.campaign, _name_in_ledger(draft))
    return events[0] if events else None


def finished_with(finishing: Event, typed: Answers) -> bool:
    """Whether these are the very answers that were sent with Finish."""
    return finishing.once.endswith(_digest(typed))


def _digest(typed: Answers) -> str:
    return hashlib.sha256(json.dumps(typed, sort_keys=True).encode()).hexdigest()[:32]


def _name_in_ledger(draft: SheetDraft) -> str:
    return name_in_ledger(draft.seat, f"sheet:{draft.key}")


def _size(draft: SheetDraft) -> int:
    return len(json.dumps([draft.sheet, draft.answers]))


@transaction.atomic
def save(draft: SheetDraft, new: Save) -> SheetDraft:
    """The draft as it now stands. Its first save makes its row."""
    if len(json.dumps(new.changes, ensure_ascii=False)) > MAX_LENGTH:
        raise Refusal(f"One step can hold {MAX_LENGTH:,} characters. Cut some text.")
    locked_campaign(draft.seat.campaign)
    if finishing_of(draft):  # a late save must not bring it back
        return draft
    mine = SheetDraft.objects.filter(seat=draft.seat)
    draft = mine.filter(key=draft.key).first() or draft
    if draft.pk is None and mine.count() >= MAX_DRAFTS:
        raise Refusal(f"You can keep {MAX_DRAFTS} unfinished characters. Finish or discard one.")
    kept, page = draft.answers.get(new.step, {}), draft.pages.get(new.step, "")
    if page == _LEFT + new.page and not new.pressed:  # overtaken by its own page's button
        return draft
    own = new.page and page.removeprefix(_LEFT) == new.page
    if not own and kept not in (new.drawn, new.changes):
        raise StepMoved(kept)
    before = _size(draft) if draft.pk else 0
    draft.answers[new.step] = new.changes
    quota.check_room(draft.seat.user_id, _size(draft) - before)
    draft.pages[new.step] = (_LEFT if new.pressed else "") + new.page
    draft.step = new.step
    draft.save()
    return draft


def turn_to(draft: SheetDraft, step: str) -> None:
    SheetDraft.objects.filter(pk=draft.pk).update(step=step)


@transaction.atomic
def finish(by: Submission, draft: SheetDraft, made: Made, typed: Answers) -> Event:
    """However often and from wherever it is sent, one draft makes one character."""
    name = _name_in_ledger(draft)
    by = replace(by, once=name + _digest(typed), draft=name)
    try:
        event = (sheets.make_npc if draft.npc else sheets.make_character)(by, made.name, made.sheet)
    except AlreadySent as sent:
        event = sent.event
    discard(draft.seat, draft.key)
    return event


def discard(seat: Seat, key: str) -> None:
    SheetDraft.objects.filter(seat=seat, key=key).delete()
