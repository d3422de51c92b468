"""A Discourse topic's JSON, whole or in chunks."""

from collections.abc import Iterator, Mapping
from datetime import tzinfo

from pydantic import BaseModel, Field

from pbp.other_sites import literal, times, weighing
from pbp.other_sites.body import ROOM_FOR_PARTS, SECRET, Body
from pbp.other_sites.converting import Converter, Dialect
from pbp.other_sites.files import File
from pbp.other_sites.json_values import Values, checked
from pbp.other_sites.records import LeftOut, OldThread, Record

KEY, NAME = "discourse", "Discourse"
POSTS = "post_stream.posts"

_DOUBT = "A Discourse topic's file does not say who could read its category."
_MESSAGE = "This was a personal message on Discourse."
_SEEN_BY_ALL, _NOTICE = (1, 2), 3  # of `post_type`. A whisper is 4
_DIALECT = Dialect(
    NAME,
    dropped=".lightbox .meta, img.avatar, img.site-icon, .onebox-body > :not(h3, h4), .poll-info",
    quote="aside.quote, blockquote:not(aside.quote > blockquote)",
    spoiler="details, div.spoiler",
    inline_spoiler="span.spoiler",
    title="summary, aside.quote > .title",
    dice=".dice-roll, .bb-rollmaster, [data-wrap=roll]",
)


class _Post(BaseModel):
    id: int
    post_number: int = Field(ge=0, lt=10**12)
    topic_id: int
    topic_slug: str = ""
    username: str | None = None
    created_at: times.Moment
    cooked: str
    post_type: int = 1
    hidden: bool = False
    deleted_at: str | None = None
    user_deleted: bool = False


def read(
    file: File,
    values: Values,
    head: Mapping[str, object],
    zone: tzinfo,
    known: dict[str, OldThread],
) -> Iterator[Record]:
    """`known` lends a title to the chunks that have none."""
    converter = Converter(_DIALECT, file, "")
    for number, value in enumerate((value for path, value in values if path == POSTS), 1):
        post = checked(_Post, value, file, f"post {number}")
        if post.post_type == _NOTICE:
            yield LeftOut("system notices")
            continue
        # The file does not name its site, so the slug tells two sites' topics apart.
        key = f"{post.topic_id} {literal.name(post.topic_slug)[:150]}"
        title = literal.name(str(head.get("title") or post.topic_slug.replace("-", " ")))
        doubt = _MESSAGE if head.get("archetype") == "private_message" else _DOUBT
        thread = known.setdefault(key, OldThread(KEY, key, title or "Untitled", doubt))
        body = Body()
        withdrawn = post.hidden or post.user_deleted or bool(post.deleted_at)
        with body.inside(SECRET, when=withdrawn or post.post_type not in _SEEN_BY_ALL):
            if content := weighing.parse(post.cooked.encode(), file.name, is_page=False).body:
                converter.write(body, content)
        order, time = post.post_number * ROOM_FOR_PARTS, times.zoned(post.created_at, zone)
        yield from body.posts(thread, str(post.id), order, post.username or "", "", time)
