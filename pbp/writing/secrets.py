"""Widening a secret after it was sent: revealing it, or granting it to a character's new player."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from django.utils.html import format_html

from games.refusal import Refusal
from pbp import audience, ledger, markup
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.rolls.sharing import holds_rolls, share
from pbp.threads import posting
from pbp.threads.models import Part, Post


def by_secret(parts: Iterable[Part]) -> dict[int, list[Part]]:
    """The parts of each secret, outer secrets first."""
    found = defaultdict(list)
    for part in parts:
        if part.secret is not None:
            found[part.secret].append(part)
    return dict(sorted(found.items()))


def of_post(post: Post) -> dict[int, list[Part]]:
    return by_secret(post.parts.filter(current=True).order_by("id"))


def inside_another(secrets: dict[int, list[Part]], index: int) -> bool:
    """A nested secret's HTML makes sense only within those round it."""
    return any(secrets[outer][0].audience for outer in secrets[index][0].within if outer in secrets)


def reckon_audience(post: Post) -> None:
    audiences = post.parts.filter(current=True).values_list("audience", flat=True)
    post.audience = audience.any_of(audiences)
    post.save(update_fields=["audience"])


def _show_to(parts: list[Part], who: str) -> None:
    for part in parts:
        part.audience = who
        part.html = part.html if who else markup.revealed(part.html)


def carry_over(old: list[Part], new: list[Part]) -> None:
    """A secret that an edit left alone keeps the readers that it has gained since it was sent."""

    def wording(parts: list[Part]) -> str:
        return markup.revealed("".join(part.html for part in parts))

    gained: dict[str, list[str]] = defaultdict(list)
    for parts in by_secret(old).values():
        gained[wording(parts)].append(parts[0].audience)
    secrets = by_secret(new)
    for parts in secrets.values():
        if earlier := gained[wording(parts)]:
            who = audience.any_of([earlier.pop(0), parts[0].audience])
            for outer in parts[0].within:
                who = audience.both(who, secrets[outer][0].audience) if outer in secrets else who
            _show_to(parts, who)


def _widen(act: Act, post: Post, parts: list[Part], who: str) -> None:
    _show_to(parts, who)
    Part.objects.bulk_update(parts, ["audience", "html"])
    reckon_audience(post)
    readers = audience.both(post.thread.audience, who)
    if holds_rolls(parts):
        for entry in post.entries.all():
            share(act, entry, readers)
    act.noticed_by(readers)


@ledger.upkeep
def reveal_secret(act: Act, post: Post, index: int, revision: int) -> None:
    secrets = of_post(post)
    if revision != len(post.edits):
        raise Refusal(
            "This post has just been edited. Read its secrets again before you reveal one."
        )
    if index not in secrets or not secrets[index][0].audience:
        raise Refusal("That is no longer a secret.")
    if inside_another(secrets, index):
        raise Refusal("That secret is inside another. Reveal the outer one first.")
    _widen(act, post, secrets[index], audience.EVERYONE)
    whose = post.speaker or (post.seat.name if post.seat else "the table")
    line = posting.line(f"A secret is revealed in an earlier post by {whose}.")
    address = f"{act.campaign.url}p/{post.key}/"
    line.html = format_html('<li>{} <a href="{}">Read it</a></li>', line.text, address)
    posting.add(act, post.thread, lines=[line])
    act.done(f"Revealed a secret in a post by {whose}", post.key)


def withheld(character: Character) -> list[list[Part]]:
    """The secrets that were sent to a character, and that its present player cannot read."""
    if character.seat is None:
        return []
    parts = (
        Part.objects.filter(post__thread__campaign=character.campaign_id, current=True)
        .filter(secret__isnull=False)
        .exclude(audience=audience.EVERYONE)
        .exclude(audience__contains=f",{character.seat.number},")
        .select_related("post__thread")
        .defer("post__source")
    )
    found = defaultdict(list)
    for part in parts.order_by("id"):
        if character.number in part.characters:
            found[part.post_id, part.secret].append(part)
    return list(found.values())


@ledger.upkeep
def grant_secrets(act: Act, character: Character, seat: int) -> None:
    if character.seat is None or character.seat.number != seat:
        raise Refusal(f"{character.name} has changed hands again. Nothing was granted.")
    for parts in withheld(character):
        who = audience.any_of([parts[0].audience, audience.of([seat])])
        _widen(act, parts[0].post, parts, who)
    act.done(f"Let {character.seat.name} read the old secrets of {character.name}")
