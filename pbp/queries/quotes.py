"""The text that the Quote button puts in the reply box."""

import re

from pbp import markup
from pbp.threads.models import Post


def quoted(post: Post) -> str:
    """Empty if the post has no text that the whole thread may read."""
    text = markup.quotable(post.source) if post.state == Post.State.LIVE else ""
    if not text:
        return ""
    name = re.sub(r"[\[\]［］]", "", post.speaker or (post.seat.name if post.seat else ""))
    return f'[quote="{name}"]\n{text}\n[/quote]\n'
