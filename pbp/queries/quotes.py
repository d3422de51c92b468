"""The text that the Quote button puts in the reply box."""

import re

from pbp import audience, markup
from pbp.threads.models import Post


def quoted(post: Post) -> str:
    """Empty if the post has no text that the whole thread may read."""
    if post.state != Post.State.LIVE:
        return ""
    open_to_all = post.parts.filter(current=True, audience=audience.EVERYONE)
    revealed = {
        index for index in open_to_all.values_list("secret", flat=True) if index is not None
    }
    text = markup.quotable(post.source, revealed, languages=markup.has_languages(post.names))
    if not text:
        return ""
    name = re.sub(r"[\[\]［］]", "", post.byline)
    return f'[quote="{name}"]\n{text}\n[/quote]\n'
