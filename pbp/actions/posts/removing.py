"""Taking a post's text out of the thread, and putting it back. Rolls and mechanics always stay."""

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.access import is_author, may_restore_post
from pbp.actions.posts import reports
from pbp.actions.waits import asks, votes
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.markup import stored
from pbp.naming import naming
from pbp.threads.models import Part, Post


def _leave_stub(act: Act, post: Post, state: Post.State, words: str) -> None:
    prose = post.parts.filter(kind=Part.Kind.PROSE, current=True)
    who = audience.any_of(prose.values_list("audience", flat=True))
    if not prose.update(current=False):
        raise Refusal("This post has no text to take out. Rolls and moves always stay.")
    html = stored.stub(words)
    Part.objects.create(post=post, kind=Part.Kind.STUB, audience=who, html=html)
    _set_state(act, post, state)


def _set_state(act: Act, post: Post, state: Post.State) -> None:
    post.state = state
    post.save(update_fields=["state"])
    votes.follow_post(act, post)
    asks.tidy(act)
    act.noticed_by(audience.both(post.thread.audience, post.audience))


def _whose(post: Post) -> str:
    return naming("a post by {}", post.seat) if post.seat else "a post"


@ledger.records(Verb.DELETE_POST, anytime=True)
def delete_post(act: Act, post: Post) -> None:
    if not is_author(act.viewer, post):
        raise Refusal("Only its author can delete a post.")
    by = "its author" if post.imported is None else "a member who claimed it"
    _leave_stub(act, post, Post.State.DELETED, f"Deleted by {by}.")
    act.done("", post.key)


@ledger.records(Verb.HIDE_POST, gm=True, anytime=True)
def hide_post(act: Act, post: Post, reason: str) -> None:
    by = "the GM" if act.viewer.seat else "the site’s host"
    _leave_stub(act, post, Post.State.HIDDEN, f"Hidden by {by}: {reason}")
    act.done(naming("Hid {}: {}", _whose(post), reason), post.key)


@ledger.records(Verb.RESTORE_POST, anytime=True)
def restore_post(act: Act, post: Post) -> None:
    hidden = post.state == Post.State.HIDDEN
    if not (may_restore_post(act.viewer, post) if act.viewer.seat else hidden):
        raise Refusal("There is nothing here for you to restore.")
    post.parts.filter(kind=Part.Kind.STUB).update(current=False)
    post.parts.filter(kind=Part.Kind.PROSE, revision=len(post.edits)).update(current=True)
    _set_state(act, post, Post.State.LIVE)
    if act.viewer.seat:
        reports.reopen_for_host(post)
    act.done(naming("Restored {}", _whose(post)) if hidden else "", post.key)
