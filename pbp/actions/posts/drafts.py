"""Unsent text, kept on the server so that it follows its writer between devices.

A save names the version that it grew from, and is turned away if the draft has moved on since.
"""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.refusal import Refusal
from pbp import markup
from pbp.campaigns.models import Seat
from pbp.writing.models import Draft

MAX_LENGTH = 2 * markup.MAX_LENGTH  # room for a post that is over the limit and must be cut
MAX_DRAFTS = 200
_FORGET_SENT = timedelta(days=30)


@dataclass(frozen=True)
class Save:
    body: str
    base: int
    writer: str
    count: int


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def was_sent(draft: Draft, text: str) -> bool:
    return draft.sent == _digest(text)


@transaction.atomic
def save(seat: Seat, place: str, new: Save) -> tuple[Draft, bool]:
    """The draft as it now stands, and whether it holds the new text."""
    if len(new.body) > MAX_LENGTH:
        raise Refusal(f"A draft can be {MAX_LENGTH:,} characters.")
    draft, _ = Draft.objects.select_for_update().get_or_create(seat=seat, place=place)
    if draft.body == new.body:
        return draft, True
    follows = new.count > draft.count if new.writer == draft.writer else new.base == draft.version
    if not follows:
        return draft, False
    if not draft.body and Draft.objects.filter(seat=seat).exclude(body="").count() >= MAX_DRAFTS:
        raise Refusal(f"You can keep {MAX_DRAFTS} drafts in one campaign.")
    draft.body, draft.writer, draft.count = new.body, new.writer, new.count
    draft.version += 1
    draft.save()
    return draft, True


def discard(seat: Seat, place: str, version: int) -> None:
    """Only the text that was looked at: the draft may have grown since."""
    drafts = Draft.objects.filter(seat=seat, place=place, version=version)
    drafts.update(body="", writer="", version=version + 1)


def clear_sent(seat: Seat, place: str, text: str, version: str, writer: str) -> None:
    """Empty the draft that a sent text grew from. Other text, saved from another device, stays."""
    mine = Draft.objects.filter(seat=seat)
    with transaction.atomic():
        if writer:  # a save may still be on its way, and must find the draft gone
            Draft.objects.get_or_create(seat=seat, place=place)
        same = Q(place=place) | Q(body=text) if text else Q(place=place)
        for draft in mine.select_for_update().filter(same):
            grew_from = version == str(draft.version) or (writer and writer == draft.writer)
            if grew_from or draft.body in ("", text):
                draft.body, draft.writer, draft.version = "", "", draft.version + 1
            draft.sent = _digest(text)
            draft.save()
        mine.filter(body="", saved__lt=timezone.now() - _FORGET_SENT).delete()
