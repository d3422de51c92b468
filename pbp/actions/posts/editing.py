"""Changing a post's text. Its old parts are kept, each with its own audience, as its history."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, replace

from games.refusal import Refusal
from pbp import audience, ledger, markup
from pbp.access import Viewer, is_author, may_edit_post
from pbp.actions.notices import giving
from pbp.actions.posts import posting, secrets
from pbp.actions.posts.placements import place
from pbp.actions.waits import asks, votes
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.markup import stored
from pbp.naming import naming
from pbp.queries.asks import is_aside
from pbp.queries.people import pinned
from pbp.threads.models import Part, Post


def read_edit(viewer: Viewer, post: Post, text: str) -> markup.Parsed:
    prose = posting.read_prose(viewer, text, pinned(post))
    if not prose.parts:
        raise Refusal("An edit cannot leave nothing. Delete the post instead.", "body")
    if post.imported is not None:
        if prose.rolls:
            raise Refusal("An imported post cannot roll dice. A roll needs a new post.", "body")
    elif prose.rolls != markup.rolls_in(post.source, pinned(post)):
        raise Refusal(
            "An edit cannot add, change or remove a roll, or change who sees one. "
            "Put the roll tags back as they were; a new roll needs a new post.",
            "body",
        )
    return prose


def _versions(viewer: Viewer, post: Post, prose: markup.Parsed) -> tuple[list[Part], list[Part]]:
    # A GM's edit must not hand an imported secret to whoever has since claimed the post.
    author = post.seat if post.imported is None or is_author(viewer, post) else None
    old = list(post.parts.filter(kind=Part.Kind.PROSE, current=True).order_by("id"))
    new = posting.prose_parts(prose, author)
    secrets.carry_over(old, new)
    return old, new


def preview_edit(viewer: Viewer, post: Post, text: str) -> markup.Parsed:
    """As `read_edit`, with each secret that will stay revealed shown as such."""
    prose = read_edit(viewer, post, text)
    if not post.has_author:
        return prose
    _, new = _versions(viewer, post, prose)
    parts = (
        replace(typed, html=part.html, seats=typed.seats if part.audience else None)
        for typed, part in zip(prose.parts, new, strict=True)
    )
    return replace(prose, parts=tuple(parts))


@ledger.records(Verb.EDIT_POST)
def edit_post(act: Act, post: Post, prose: markup.Parsed, revision: int) -> None:
    if not may_edit_post(act.viewer, post):
        raise Refusal("This post can no longer be edited.")
    posting.check_may_post(act, post.thread)
    if revision != len(post.edits):
        raise Refusal(
            "This post was edited while you were writing. "
            "Look at its history, then save again to replace that version with yours."
        )
    old, typed = _versions(act.viewer, post, prose)
    new = typed
    if _has_public(old) and not _has_public(new):  # the post keeps its place in the thread
        new = [Part(html=stored.WITHDRAWN), *typed]
    who = audience.seeing_a_change(old, new)
    own = is_author(act.viewer, post)
    # An imported post can be disowned, and must not then pass an edit off as its old author's.
    post.editor = None if own and post.imported is None else act.seat
    editor = post.editor.name if post.editor else ""
    if who != audience.NOBODY:
        post.edits = [*post.edits, {"audience": who, "gm": editor, "at": act.now.isoformat()}]
        _replace(act, post, new)
        # An aside has answered nothing yet.
        if post.imported is None and asks.open_to(post).exists() and is_aside(post):
            posting.answer_asks(post, prose, typed)
        giving.tell_of_edit(act, post, old, new)
        act.noticed_by(audience.both(post.thread.audience, who))
    post.source = prose.source
    post.names |= {name: asdict(person) for name, person in prose.names.items()}
    post.save(update_fields=["source", "editor", "names", "edits"])
    votes.follow_post(act, post)
    asks.tidy(act)
    whose = naming("a post by {}", post.seat) if post.seat else "an imported post"
    act.done(naming("Edited {}", whose) if not own else "", post.key)


def _has_public(parts: Iterable[Part]) -> bool:
    return any(part.audience == audience.EVERYONE for part in parts)


def _replace(act: Act, post: Post, parts: list[Part]) -> None:
    post.parts.filter(kind=Part.Kind.PROSE, current=True).update(current=False)
    for part in parts:
        part.post, part.revision, part.editor = post, len(post.edits), post.editor
    place(act.campaign, Part.objects.bulk_create(parts))
    secrets.update_audience(post)
