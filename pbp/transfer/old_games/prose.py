"""An imported post's text, parsed so that it rolls nothing and names nobody."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from html import escape

from games.refusal import Refusal
from pbp import markup
from pbp.transfer.old_games.staging import Picture, StagedPost, holds_secret

_STAND_IN = "zzz"


def of(post: StagedPost, shown: Callable[[Picture], str], images: str = "") -> markup.Parsed:
    """`shown` gives a picture's markup."""
    source = "".join(each if isinstance(each, str) else shown(each) for each in post.body)
    with suppress(Refusal):
        parsed = markup.parse(source, images=images)
        if parsed.parts and not parsed.rolls:
            return parsed
    return _as_typed(source, secret=holds_secret(source))


def _as_typed(source: str, *, secret: bool) -> markup.Parsed:
    """For what is too long or too tangled for a post. If any of it is secret, then all of it is."""
    frame = markup.parse(f"[gm]{_STAND_IN}[/gm]" if secret else _STAND_IN)
    html, text = escape(source).replace("\n", "<br>"), " ".join(source.split())
    parts = (
        replace(part, html=part.html.replace(_STAND_IN, html), text=text, excerpt=text)
        if _STAND_IN in part.html
        else part
        for part in frame.parts
    )
    return replace(frame, source=source, parts=tuple(parts))
