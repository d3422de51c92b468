"""The earlier versions of a post, as one viewer may read them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils.safestring import SafeString

from pbp import access
from pbp.access import Viewer
from pbp.queries.sizes import Bytes
from pbp.threads.models import Post
from pbp.writing.sizes import sized


@dataclass(frozen=True)
class Version:
    revision: int
    size: int  # of its HTML, in bytes
    at: datetime
    gm: str  # the GM who wrote it, if it was not the author
    first: bool


def versions_of(viewer: Viewer, post: Post) -> list[Version]:
    """Newest first. An edit that changed nothing for this reader is not there at all."""
    sizes: Counter[int] = Counter()
    parts = access.versions(viewer).filter(post=post)
    for revision, size in parts.values_list("revision", Bytes("html")).iterator():
        sizes[revision] += size
    versions: list[Version] = []
    at, gm = post.created, ""
    for revision, edit in enumerate([*post.edits, None]):
        if edit is None or viewer.sees(edit["audience"]):
            if revision in sizes:
                versions.append(Version(revision, sizes[revision], at, gm, first=not versions))
            if edit:
                at, gm = datetime.fromisoformat(edit["at"]), edit["gm"]
    return versions[::-1]


def with_html(
    viewer: Viewer, post: Post, versions: Sequence[Version]
) -> list[tuple[Version, SafeString]]:
    parts = access.versions(viewer).filter(post=post, revision__in=[v.revision for v in versions])
    pieces = defaultdict(list)
    for revision, html in parts.order_by("id").values_list("revision", "html").iterator():
        pieces[revision].append(html)
    texts = [SafeString("".join(pieces[each.revision])) for each in versions]
    return list(zip(versions, sized(viewer.campaign, texts), strict=True))
