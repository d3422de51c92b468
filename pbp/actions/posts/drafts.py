"""Unsent text, kept on the server so that it follows its writer between devices.

A save names the version that it grew from, and is turned away if the draft has moved on since.
A text keeps one key through all its wordings and on every device, by which it is sent only once.
"""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum, auto

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.refusal import Refusal
from pbp import markup
from pbp.accounts.models import User
from pbp.campaigns.models import Event, Seat
from pbp.limits import quota
from pbp.queries.ledger_rows import events_of_draft
from pbp.threads.models import Post
from pbp.writing.models import Draft

MAX_LENGTH = 2 * markup.MAX_LENGTH  # room for a post that is over the limit and must be cut
MAX_DRAFTS = 200  # an account's, in all its campaigns
MOST_EMPTY = 1000  # rows that only wait for a late save
_FORGET_SENT = timedelta(days=30)


@dataclass(frozen=True)
class Save:
    body: str
    base: int
    writer: str
    count: int
    key: str = ""
    follows: str = ""  # the page whose unsent text the offline page went on with


class Outcome(Enum):
    SAVED = auto()
    LATE = auto()  # the same page has since saved or sent newer text
    SENT = auto()  # this very text has been posted
    CONFLICT = auto()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def key_of(draft: Draft) -> str:
    """Text that was saved with no key still gets the same one on every device."""
    if not draft.body:
        return ""
    return draft.key or _digest(f"{draft.place}:{draft.version}:{draft.body}")[:32]


def name_in_ledger(seat: Seat, key: str) -> str:
    return _digest(f"{seat.pk}:{key}")[:32]


def sending_of(seat: Seat, key: str) -> Event | None:
    events = events_of_draft(seat.campaign, name_in_ledger(seat, key)) if key else []
    return events[0] if events else None


def was_sent(draft: Draft, text: str) -> bool:
    return draft.sent == _digest(text)


def went_as(event: Event, place: str, text: str) -> bool:
    """Whether this text is what the event sent, or what its post has been edited to."""
    posts = Post.objects.filter(thread__campaign=event.campaign_id, key=event.result)
    if text.strip() == (posts.values_list("source", flat=True).first() or "").strip():
        return True
    return Draft.objects.filter(seat=event.seat_id, place=place, sent=_digest(text)).exists()


def _judge(seat: Seat, draft: Draft, new: Save) -> Outcome:
    same_page = new.writer == draft.writer
    if same_page and new.count <= draft.count:
        return Outcome.LATE
    if new.key and new.key == draft.key and was_sent(draft, new.body):
        return Outcome.SENT
    if new.body and (event := sending_of(seat, new.key)) and went_as(event, draft.place, new.body):
        return Outcome.SENT
    if same_page or new.base == draft.version:
        return Outcome.SAVED
    if new.follows and new.follows == draft.writer and new.body.startswith(draft.body):
        return Outcome.SAVED  # that page's last save arrived, though its answer did not
    if was_sent(draft, new.body):
        return Outcome.SENT
    # An empty draft has nothing to lose. With no key, this could be a sent text's late save.
    return Outcome.SAVED if new.key and not draft.body else Outcome.CONFLICT


@transaction.atomic
def save(seat: Seat, place: str, new: Save) -> tuple[Draft, Outcome]:
    """The draft as it now stands, and what became of the new text."""
    if len(new.body) > MAX_LENGTH:
        raise Refusal(f"A draft can be {MAX_LENGTH:,} characters.")
    # So that saves in two campaigns cannot both take the last room.
    User.objects.select_for_update(no_key=True).filter(pk=seat.user_id or 0).values("pk").first()
    draft, created = Draft.objects.select_for_update().get_or_create(seat=seat, place=place)
    everywhere = Draft.objects.filter(seat__user=seat.user_id or 0)
    if created:
        oldest = everywhere.filter(body="").exclude(pk=draft.pk).order_by("-saved")[MOST_EMPTY:]
        Draft.objects.filter(pk__in=oldest.values("pk")).delete()
    if draft.body == new.body:
        # Counted even so: an earlier save may still be on its way.
        if new.count > draft.count if new.writer == draft.writer else not draft.body:
            draft.writer, draft.count, draft.key = new.writer, new.count, new.key
            draft.save()
        return draft, Outcome.SAVED
    if (outcome := _judge(seat, draft, new)) != Outcome.SAVED:
        return draft, outcome
    if not draft.body and everywhere.exclude(body="").count() >= MAX_DRAFTS:
        raise Refusal(
            f"You can keep {MAX_DRAFTS} drafts, in all your campaigns together. "
            "Discard some, under Settings, Storage."
        )
    quota.check_room(seat.user_id, len(new.body.encode()) - len(draft.body.encode()))
    draft.body, draft.writer, draft.count, draft.key = new.body, new.writer, new.count, new.key
    draft.version += 1
    draft.save()
    return draft, outcome


def discard(seat: Seat, place: str, version: int) -> None:
    """Only the text that was looked at: the draft may have grown since."""
    drafts = Draft.objects.filter(seat=seat, place=place, version=version)
    drafts.update(body="", writer="", version=version + 1)


def clear_sent(seat: Seat, place: str, sent: Save) -> None:
    """Empty the draft that a sent text grew from. Text saved since, or elsewhere, stays."""
    mine = Draft.objects.filter(seat=seat)
    with transaction.atomic():
        if sent.writer:  # a save may still be on its way, and must find the draft gone
            Draft.objects.get_or_create(seat=seat, place=place)
        same = Q(place=place) | Q(body=sent.body) if sent.body else Q(place=place)
        for draft in mine.select_for_update().filter(same):
            same_page = sent.writer and sent.writer == draft.writer
            typed_since = same_page and 0 < sent.count < draft.count
            grew_from = sent.base == draft.version or (same_page and not typed_since)
            if grew_from or draft.body in ("", sent.body):
                draft.body, draft.version = "", draft.version + 1
                draft.writer, draft.count = sent.writer if sent.count else "", sent.count
                draft.key = sent.key[:32] if sent.key.isalnum() else ""
            draft.sent = _digest(sent.body)
            draft.save()
        mine.filter(body="", saved__lt=timezone.now() - _FORGET_SENT).delete()
