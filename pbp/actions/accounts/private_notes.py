"""Saving private notes. Not through the ledger, whose events and revisions others could notice."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection

from django.db import transaction

from games.refusal import Refusal
from pbp import links, markup
from pbp.accounts.models import User
from pbp.campaigns.models import Seat
from pbp.limits import quota, rates
from pbp.markup import merging
from pbp.private_notes.models import PrivateNote

NO_SECRETS = (
    "Only you can read these notes, so secrets and languages do nothing here. Take the tag out."
)
NO_DICE = "Dice are rolled only in posts, where the table can check them. Take the roll tag out."
_HIDING_TAG = re.compile(r"\[\s*/?\s*(?:gm|private|whisper|secret|language)\b", re.I)


def tidied(text: str) -> str:
    return markup.normalise(text).rstrip().lstrip("\n")


def _html(slug: str, source: str) -> str:
    try:
        parsed = markup.parse(source, images=links.image_prefix(slug), notebook=links.named(slug))
    except Refusal as refusal:
        if len(source) <= markup.MAX_LENGTH and _HIDING_TAG.search(source):
            raise Refusal(NO_SECRETS, "body") from None
        raise Refusal(refusal.message.replace("A post can", "Your notes can"), "body") from None
    if parsed.rolls:
        raise Refusal(NO_DICE, "body")
    if any(part.seats is not None for part in parsed.parts):
        raise Refusal(NO_SECRETS, "body")
    return "".join(part.html for part in parsed.parts)


def _is_in(saved: str, base: str, typed: str) -> bool:
    """Whether the change from `base` to `typed` has been made, as when a form is sent twice."""
    now, was, wanted = (Counter(filter(None, each.split("\n"))) for each in (saved, base, typed))
    added = all(now[line] >= wanted[line] for line in wanted - was)
    return was != wanted and added and all(now[line] <= wanted[line] for line in was - wanted)


def _merged(base: str, saved: str, typed: str) -> str:
    """Where both changed the same words, both wordings stay, for their writer to choose from."""
    if saved != base and _is_in(saved, base, typed):
        return saved
    found = merging.merge(base if len(base) <= markup.MAX_LENGTH else "", typed, saved)
    text = f"\n{found.text}\n"
    for each in found.overlaps:
        place = text.find(f"\n{each.mine}\n") if each.mine else -1
        if each.theirs:  # just before this wording, or else at the end
            text = f"{text[:place]}\n{each.theirs}\n{text[place:]}"
    return tidied(text)


def save(seat: Seat, text: str, base: str = "") -> bool:
    """`base` is what the writer began from. Says whether a save since then was merged in."""
    user_id, text, base = seat.user_id or 0, tidied(text), tidied(base)
    html = _html(seat.campaign.slug, text)  # before the lock, since it can take a while
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).filter(pk=user_id).values("pk").get()
        rates.spend(user_id, rates.POSTS)
        note, _ = PrivateNote.objects.get_or_create(user_id=user_id, campaign=seat.campaign)
        source = _merged(base, note.source, text)
        if source == note.source:
            return source != text
        if source != text:
            html = _html(seat.campaign.slug, source)
        if len(source) > len(note.source):  # a full account can still shorten them
            more = len((source + html).encode()) - len((note.source + note.html).encode())
            quota.check_room(user_id, more)
        note.source, note.html, note.version = source, html, note.version + 1
        note.save()
    return source != text


def erase(user_id: int, slugs: Collection[str]) -> int:
    """Only in campaigns that they have left: elsewhere they can read them first, and edit them."""
    left = Seat.objects.filter(user=user_id).exclude(status=Seat.Status.ACTIVE)
    campaigns = left.filter(campaign__slug__in=slugs).values("campaign")
    return PrivateNote.objects.filter(user=user_id, campaign__in=campaigns).delete()[0]
