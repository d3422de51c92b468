"""Widening a secret after it was sent: revealing it, or granting it to a character's new player."""

from __future__ import annotations

from collections import defaultdict

from games.refusal import Refusal
from pbp import audience, ledger, links, markup
from pbp.access import Viewer
from pbp.actions.dice.sharing import holds_rolls, share
from pbp.actions.notices import giving
from pbp.actions.page_text import granting
from pbp.actions.posts import corrections, posting
from pbp.actions.waits import votes
from pbp.campaigns.models import Seat
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.markup import stored
from pbp.naming import naming
from pbp.queries.secrets import (
    by_secret,
    grantable,
    inside_another,
    secrets_of,
    shared_imported,
    withheld,
)
from pbp.threads.models import Part, Post, Thread


def update_audience(post: Post) -> None:
    audiences = post.parts.filter(current=True).values_list("audience", flat=True)
    post.audience = audience.any_of(audiences)
    post.save(update_fields=["audience"])


def _show_to(parts: list[Part], who: str) -> None:
    for part in parts:
        part.audience = who
        part.html = part.html if who else markup.revealed(part.html)


def _label_shared(parts: list[Part]) -> None:
    for part in parts:
        part.html = markup.shared(part.html)


def _unchanged(old: corrections.Secrets, new: corrections.Secrets) -> dict[int, int]:
    def wording(parts: list[Part]) -> str:
        return markup.revealed("".join(part.html for part in parts))

    worded: dict[str, list[int]] = defaultdict(list)
    for index, parts in old.items():
        worded[wording(parts)].append(index)
    return {index: same.pop(0) for index, parts in new.items() if (same := worded[wording(parts)])}


def carry_over(old: list[Part], new: list[Part]) -> None:
    """A secret that an edit left alone, or only corrected, keeps the readers that it has gained."""
    earlier, secrets = by_secret(old), by_secret(new)
    kept = _unchanged(earlier, secrets)
    mended = corrections.corrected(
        {index: earlier[index] for index in earlier.keys() - kept.values()},
        {index: secrets[index] for index in secrets.keys() - kept.keys()},
    )
    for index, parts in secrets.items():
        if (was := kept.get(index, mended.get(index))) is None:
            continue
        who = audience.any_of([earlier[was][0].audience, parts[0].audience])
        for outer in parts[0].within:
            who = audience.both(who, secrets[outer][0].audience) if outer in secrets else who
        if markup.is_shared(earlier[was][0].html):
            _label_shared(parts)
        _show_to(parts, who)


def _widen(act: Act, post: Post, parts: list[Part], who: str) -> None:
    _show_to(parts, who)
    Part.objects.bulk_update(parts, ["audience", "html"])
    update_audience(post)
    votes.follow_post(act, post)
    readers = audience.both(post.thread.audience, who)
    if holds_rolls(parts):
        for entry in post.entries.all():
            share(act, entry, readers)
    act.noticed_by(readers)


def _still_secret(post: Post, index: int, revision: int) -> list[Part]:
    secrets = secrets_of(post)
    if revision != len(post.edits):
        raise Refusal(
            "This post has just been edited. Read its secrets again before you reveal one."
        )
    if index not in secrets or not secrets[index][0].audience:
        raise Refusal("That is no longer a secret.")
    if inside_another(secrets, index):
        raise Refusal("That secret is inside another. Reveal the outer one first.")
    return secrets[index]


def _tell_of_shared(act: Act, reader: Seat, key: str) -> None:
    address = links.to("post", act.campaign.slug, key)
    giving.tell(act, [reader], "A GM showed you a secret in an imported post", address)


def tell_new_readers(act: Act, thread: Thread, before: str) -> None:
    """Of the imported secrets that were shared with them while they could not read the thread."""
    for seat in act.campaign.seats.all():
        viewer = Viewer(act.campaign, seat)
        if viewer.sees(thread.audience) and not viewer.sees(before):
            for key in shared_imported(viewer, thread):
                _tell_of_shared(act, seat, key)


@ledger.records(Verb.GRANT_IMPORTED_SECRET, gm=True, anytime=True)
def grant_imported_secret(act: Act, post: Post, index: int, revision: int, seat: int) -> None:
    """It came for the GMs alone, whoever it was meant for on the other site."""
    parts = _still_secret(post, index, revision)
    reader = next((each for each in grantable(act.viewer, post) if each.number == seat), None)
    if reader is None:
        raise Refusal("Choose a player who is at the table.")
    if seat in audience.seats(parts[0].audience):
        raise Refusal(f"{reader.name} can read that already.")
    _label_shared(parts)
    _widen(act, post, parts, audience.any_of([parts[0].audience, audience.of([seat])]))
    if Viewer(act.campaign, reader).sees(post.thread.audience):
        _tell_of_shared(act, reader, post.key)
    act.done(naming("Let {} read a secret in an imported post", reader), post.key)


@ledger.records(Verb.REVEAL_SECRET, gm=True, anytime=True)
def reveal_secret(act: Act, post: Post, index: int, revision: int) -> None:
    _widen(act, post, _still_secret(post, index, revision), audience.EVERYONE)
    whose = post.speaker or post.seat or "the table"
    said: str = naming("A secret is revealed in an earlier post by {}.", whose)
    summary: str = naming("Revealed a secret in a post by {}", whose)
    if post.imported is not None and not post.seat:  # erasing could not find its old name here
        said = "A secret is revealed in an imported post."
        summary = "Revealed a secret in an imported post"
    line = posting.line(said)
    address = links.to("post", act.campaign.slug, post.key)
    line.html = stored.line_with_link(line.text, address, "Read it")
    posting.add(act, post.thread, lines=[line])
    act.done(summary, post.key)


@ledger.records(Verb.GRANT_SECRETS, gm=True, anytime=True)
def grant_secrets(act: Act, character: Character, seat: int) -> None:
    if character.seat is None or character.seat.number != seat:
        raise Refusal(f"{character.name} has changed hands again. Nothing was granted.")
    for ids in withheld(character):
        parts = list(Part.objects.filter(pk__in=ids).order_by("id"))
        who = audience.any_of([parts[0].audience, audience.of([seat])])
        _widen(act, parts[0].post, parts, who)
    granting.grant(act, character, seat)
    act.done(naming("Let {} read the old secrets of {}", character.seat, character.name))
