"""Polls on posts, and reactions."""

from pbp.actions.post_polls import adding, closing, voting
from pbp.actions.posts import reacting, removing
from pbp.polls.models import PostPoll
from tests.web.roles import GMS, OWNER, PLAYER1, PLAYERS, SEATS

WHO = [
    (SEATS, "react"),
    (PLAYERS, "vote post-poll-fields"),
    (OWNER, "close-post-poll"),
    (PLAYER1, "add-post-poll"),
]
MARKERS = [
    *((word, GMS | PLAYER1) for word in ("zpollasked", "zpolloption", "zpollclosed")),
    ("zpollhidden", PLAYER1),  # in its author's own download
]


def _add(person, post, question, options=("Yes", "No"), **more):
    return adding.add_poll(person.by, post, question, options, **more).result


def furnish(furnished):
    furnished.usual["post_poll"] = _add(furnished.table.player1, furnished.post, "Go on?")
    furnished.usual["option"] = 0


def mark(marked):
    player, options = marked.player, [marked.mark("poll-option"), "No"]
    posts = [player.write("A narration, x-narration.") for _ in range(2)]
    keys = [_add(player, post, marked.mark("poll-question"), options) for post in posts]
    for key in keys:
        voting.vote(player.by, key, 0)
    closing.close_poll(player.by, keys[0])
    reacting.react(player.by, posts[0], "love")


def plant_unseen(table):
    gm, player = table.gm, table.player1
    whisper = gm.write("[whisper=Brisa]Choose.[/whisper]")
    voting.vote(gm.by, _add(gm, whisper, "zpollasked", ["zpolloption", "No"]), 0)
    reacting.react(player.by, whisper, "gasp")


def plant(table):
    gm, player = table.gm, table.player1
    whisper = gm.write("[whisper=Brisa]Choose again.[/whisper]")
    closed = _add(gm, whisper, "zpollclosed")
    voting.vote(player.by, closed, 0)
    closing.close_poll(gm.by, closed)
    rude = player.write("A poll that goes down with its post.")
    closing.close_poll(player.by, _add(player, rude, "zpollhidden"))
    removing.hide_post(gm.by, rude, "Not here")


def addresses(table):
    yield table.url("polls/new/")
    for post_poll in PostPoll.objects.select_related("post"):
        yield table.url(f"polls/{post_poll.key}/close/")
        yield table.url(f"polls/{post_poll.key}/vote/1/")
        yield table.url(f"p/{post_poll.post.key}/add-poll/")
        yield table.url(f"p/{post_poll.post.key}/menu/")
