"""The earlier versions of a post, as one viewer may read them."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime

from django.utils.safestring import SafeString

from pbp import access
from pbp.access import Viewer
from pbp.threads.models import Post
from pbp.writing.sizes import sized


@dataclass(frozen=True)
class Version:
    html: SafeString
    at: datetime
    gm: str  # the GM who wrote it, if it was not the author


def versions_of(viewer: Viewer, post: Post) -> list[Version]:
    """Newest first. An edit that changed nothing for this reader is not there at all."""
    texts: dict[int, str] = {}
    for part in access.versions(viewer).filter(post=post).order_by("id"):
        texts[part.revision] = texts.get(part.revision, "") + part.html
    htmls = sized(viewer.campaign, [SafeString(html) for html in texts.values()])
    shown = dict(zip(texts, htmls, strict=True))
    versions: list[Version] = []
    at, gm = post.created, ""
    for revision, edit in enumerate([*post.edits, None]):
        if edit is None or viewer.sees(edit["audience"]):
            if revision in shown:
                versions.insert(0, Version(shown[revision], at, gm))
            if edit:
                at, gm = datetime.fromisoformat(edit["at"]), edit["gm"]
    return versions
