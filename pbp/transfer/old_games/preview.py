"""What an import would do, worked out before anything is stored in the campaign."""

from __future__ import annotations

import re
from datetime import UTC, datetime, tzinfo
from html import unescape
from itertools import islice
from typing import Any

from django.template.defaultfilters import truncatewords_html
from django.utils.safestring import SafeString
from pydantic import BaseModel

from games.refusal import Refusal
from games.words import listed
from pbp.actions.threads.starting import MOST_THREADS
from pbp.campaigns.models import Campaign
from pbp.imports.models import label
from pbp.limits.counting import ROW
from pbp.queries import imports
from pbp.queries.imports import posts_in_words
from pbp.threads.models import Thread
from pbp.transfer.old_games import prose
from pbp.transfer.old_games.staging import Picture, Staged, StagedPost, StagedThread

FIRST_POSTS, OF_FIRST_THREADS = 3, 3
FIRST_WORDS, LONGEST_HTML = 150, 50_000
MOST_NAMES_SHOWN = 50
_TAG = re.compile("<[^>]*>")
_COPIES = 4  # of a post's text: its source, its HTML, its plain text, and its words for search


class FirstPost(BaseModel):
    author: str
    speaker: str
    time: datetime
    html: str

    @property
    def prose(self) -> SafeString:
        return SafeString(self.html)


class ThreadPreview(BaseModel):
    title: str
    new: int
    here: int
    first: datetime | None = None
    last: datetime | None = None
    private: bool = False
    notes: list[str] = []  # where its posts will go, and why
    if_checked: str = ""  # where they go if a GM says that they hold no secret
    posts: list[FirstPost] = []


class Preview(BaseModel):
    sites: str
    new: int
    here: int
    secret: int  # posts that hold a secret
    text_bytes: int
    pictures: int
    picture_bytes: int
    threads: list[ThreadPreview]
    names: list[tuple[str, int]]  # the busiest, with their posts
    more_names: int
    left_out: dict[str, int]

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


def of(campaign: Campaign, staged: Staged) -> Preview:
    totals = "SELECT count(*), total(secret), total(size) FROM post"
    [(new, secret, size)] = staged.ask(totals)
    [(pictures, picture_bytes)] = staged.ask(
        "SELECT count(*), total(size) FROM (SELECT DISTINCT name, size FROM picture) WHERE name IN "
        "(SELECT json_extract(piece.value, '$[0]') FROM post, json_each(body) AS piece "
        "WHERE piece.type = 'array')"
    )
    names = staged.ask(
        "SELECT author, speaker, count(*) FROM post GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2"
    )
    threads: list[ThreadPreview] = []
    room = MOST_THREADS - campaign.threads.count()
    for each in staged.threads():
        thread, made = _thread(campaign, staged, each)
        if len(threads) < OF_FIRST_THREADS:
            thread.posts = [_first(post) for post in islice(staged.posts(each), FIRST_POSTS)]
        threads.append(thread)
        room -= made
    if room < 0:
        raise Refusal(f"A campaign can have {MOST_THREADS:,} threads, and this would pass that.")
    return Preview(
        sites=listed(staged.sites),
        new=new,
        here=sum(each.here for each in threads),
        secret=int(secret),
        text_bytes=int(new * ROW + _COPIES * size),
        pictures=pictures,
        picture_bytes=int(picture_bytes),
        threads=threads,
        names=[(label(*name), posts) for *name, posts in names[:MOST_NAMES_SHOWN]],
        more_names=len(names[MOST_NAMES_SHOWN:]),
        left_out=dict(staged.left_out.most_common()),
    )


def _first(post: StagedPost) -> FirstPost:
    def in_words(picture: Picture) -> str:
        return f"*(Picture{': ' if picture.description else ''}{picture.description})*"

    html = "".join(part.html for part in prose.of(post, in_words).parts)
    html = truncatewords_html(html, FIRST_WORDS)
    html = html if len(html) <= LONGEST_HTML else "<p>…</p>"
    return FirstPost(author=post.author, speaker=post.speaker, time=post.time, html=html)


def _thread(campaign: Campaign, staged: Staged, each: StagedThread) -> tuple[ThreadPreview, bool]:
    """And whether it needs a new thread."""
    [(new, first, last, lowest)] = staged.ask(
        "SELECT count(*), min(time), max(time), min(place) FROM post WHERE thread = ?", each.number
    )
    old = each.new
    shown = ThreadPreview(title=old.title, new=new, here=each.here)
    if not new:
        return shown, False
    shown.first, shown.last = (datetime.fromtimestamp(time, UTC) for time in (first, last))
    earlier = imports.thread_made_for(campaign, old.old_id)
    private = f"Only the GMs can read it, until you open it. {old.doubt}"
    if earlier is None:
        shown.private, shown.notes = bool(old.doubt), [private] if old.doubt else []
        return shown, True
    place = _place_in(earlier, imports.first_later(campaign, old.old_id, earlier, lowest))
    if old.unmarked and not imports.is_for_gms_alone(earlier):
        shown.title, shown.private = imports.continued(old.title), True
        shown.notes = [f"Players now read “{earlier}”, so these go in a new thread.", private]
        shown.if_checked = f"Add them to “{earlier}” instead. {place}".strip()
        return shown, True
    shown.private = bool(earlier.audience)
    readers = "" if imports.is_for_gms_alone(earlier) else ", and its players can read them at once"
    shown.notes = [f"These go in “{earlier}”, which was made for them before{readers}."]
    shown.notes += [place] if place else []
    return shown, False


def _place_in(thread: Thread, later: int | None) -> str:
    """`later` is the id of the first post there that came after one of the new ones."""
    if later and imports.written_after(thread, later):
        return (
            "Some are older than posts that are there, but people have written in it since, so "
            "they will come at its end. Removing the earlier import and bringing all the files "
            "together would put them in order, but in a new thread, apart from what was written."
        )
    if later:
        return "Some are older than posts that are there, and will be put in order."
    if imports.written_after(thread, 0):
        return "They will come after what people have written in it here."
    return ""


def in_lines(preview: Preview, zone: tzinfo) -> list[str]:
    """For a terminal."""

    def day(time: datetime | None) -> str:
        return f"{time.astimezone(zone):%Y-%m-%d %H:%M}" if time else ""

    lines = [f"From {preview.sites}: {posts_in_words(preview.new)} to add."]
    if preview.here:
        lines.append(f"Here already: {posts_in_words(preview.here)}.")
    if preview.secret:
        lines.append(f"With secrets, which only the GMs can read: {preview.secret:,}.")
    if preview.pictures:
        lines.append(f"Pictures: {preview.pictures:,}.")
    for thread in preview.threads:
        span = f", {day(thread.first)} to {day(thread.last)}" if thread.new else ""
        lines.append(f"Thread “{thread.title}”: {posts_in_words(thread.new)} to add{span}")
        lines += [f"  {note}" for note in thread.notes]
        for post in thread.posts:
            words = " ".join(unescape(_TAG.sub(" ", post.html)).split())[:100]
            lines.append(f"  {day(post.time)} {label(post.author, post.speaker)}: {words}")
    if preview.names:
        more = f"; and {preview.more_names:,} more" if preview.more_names else ""
        lines.append(f"Authors: {'; '.join(f'{name} ({n:,})' for name, n in preview.names)}{more}")
    return lines + [f"Left out: {what} ({n:,})" for what, n in preview.left_out.items()]
