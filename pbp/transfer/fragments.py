"""Making imported HTML safe.

A post is stored as fragments, which an HTML parser would close or drop. So each tag is taken
singly: one that the markup could have written is kept, and any other `<` becomes text.
"""

from __future__ import annotations

import re
from functools import lru_cache

from pbp.markup.writer import ATTRIBUTES, CLEANER, TAGS

_TAG = re.compile(r'<(?:(/?)([a-z][a-z0-9]*)((?: [a-z-]+="[^"]*"){0,8})>)?')
_ATTRIBUTE = re.compile(r' ([a-z-]+)="[^"]*"')
_VOID = {"br", "hr", "img"}


@lru_cache(maxsize=500)
def _start(name: str, attributes: str, images: str) -> str:
    if name in ("a", "img"):
        tag = CLEANER.clean(f"<{name}{attributes}>").removesuffix("</a>")
        ours = re.search(rf' src="{re.escape(images)}[a-z0-9]+/"', tag)
        return tag if name == "a" or ours else ""
    allowed = ATTRIBUTES["*"] | ATTRIBUTES.get(name, set())
    kept = (each[0] for each in _ATTRIBUTE.finditer(attributes) if each[1] in allowed)
    return f"<{name}{''.join(kept)}>"


def closing(opened: list[str]) -> str:
    return "".join(f"</{name}>" for name in reversed(opened))


def clean(fragment: str, images: str, opened: list[str]) -> str:
    """`opened` holds what earlier fragments left open, and is kept up, so that none escapes."""

    def tag(found: re.Match[str]) -> str:
        ends, name, attributes = found.groups()
        if name not in TAGS:
            return found[0].replace("<", "&lt;")
        if not ends:
            if name not in _VOID:
                opened.append(name)
            return _start(name, attributes, images)
        if name not in opened[-100:]:
            return ""
        closed = [opened.pop()]
        while closed[0] != name:
            closed.insert(0, opened.pop())
        return closing(closed)

    return _TAG.sub(tag, fragment)


def clean_whole(html: str, images: str) -> str:
    opened: list[str] = []
    return clean(html, images, opened) + closing(opened)
