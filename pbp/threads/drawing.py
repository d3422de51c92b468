"""Posts as HTML. It is built here, since in a template it took a quarter of a page's time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from html import escape
from zlib import crc32

from django.utils.safestring import SafeString

from pbp.pages import drawing as page
from pbp.rolls import drawing as rolls
from pbp.threads.reading import Shown

_UNREAD = '<p id="unread" class="unread"><span>New</span></p>\n'


def _byline(post: Shown) -> str:
    author = escape(post.author.name) if post.author else ""
    if post.proxy:
        return f"played by the GM, {author} · "
    if post.speaker:
        return f"{author} · "
    return "GM · " if post.author and post.author.gm else ""


def _edition(post: Shown) -> str:
    """Changes when what this reader sees of the post does, and only then."""
    dice = [(entry.n, entry.voided, entry.revealed) for entry in post.entries]
    return f"{crc32(f'{post.prose}{post.lines}{dice}{post.editors}{post.secret}'.encode()):x}"


def _article(post: Shown, home: str, clock: page.Clock, more: str = "") -> str:
    link = f"{home}p/{escape(post.key)}/"
    name = post.speaker or (post.author.name if post.author else "The table")
    classes = (
        "post"
        + " move" * (not post.prose)
        + " aside" * post.aside
        + " runs-on" * post.runs_on
        + " whisper" * post.secret
    )
    portrait = prose = edited = lines = ""
    if post.prose:
        portrait = page.portrait(home, name, post.portrait)
        prose = f'<div class="prose" dir="auto">{post.prose}</div>'
    if post.editors:
        edited = f' · <a class="edited" href="{link}history/">{escape(post.edited)}</a>'
    if post.lines:
        lines = f'<ul class="lines">{post.lines}</ul>'
    dice = "".join([rolls.card(entry, home) for entry in post.entries])
    return (
        f'<article id="p-{escape(post.key)}" class="{classes}" '
        f'data-edition="{_edition(post)}"{more}>\n'
        f"<header>{portrait} <strong>{escape(name)}</strong> "
        f'<span class="meta">{_byline(post)}'
        f'<a href="{link}">{clock.when(post.created)}</a>{edited}</span> '
        f'<a class="more" href="{link}menu/" hx-get="{link}menu/" hx-swap="outerHTML" '
        'aria-label="More" rel="nofollow"></a></header>\n'
        f"{prose}{dice}{lines}\n</article>\n"
    )


def articles(posts: Iterable[Shown], home: str, first_unread: int | None = None) -> SafeString:
    clock = page.Clock()
    return SafeString(
        "".join(_UNREAD * (post.id == first_unread) + _article(post, home, clock) for post in posts)
    )


def corrections(editions: Mapping[str, str], posts: Iterable[Shown], home: str) -> SafeString:
    """What makes a page that holds these editions, by key, show the posts as they now are."""
    clock, now = page.Clock(), {post.key: post for post in posts}
    swaps = []
    for key, edition in editions.items():
        if key not in now:
            swaps.append(f'<div hx-swap-oob="delete:#p-{escape(key)}"></div>')
        elif _edition(now[key]) != edition:
            swaps.append(_article(now[key], home, clock, ' hx-swap-oob="true"'))
    return SafeString("".join(swaps))
