"""A sheet's form in parts: the sections that are edited, and the steps that make a character.

A section is a top-level `Group` with a title. The name, and whatever else is in no section, is in
the first, whose key is `DETAILS`. A game adds to that one by giving a group that key.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from games.fields import Field, Group, Layout, Text, fold

DETAILS = "details"
NAME = "name"
_MORE_ROWS = 3


def _slug(title: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(r"[^a-z0-9_\s-]", "", fold(title))).strip("-_")


def key_of(group: Group) -> str:
    return group.key or _slug(group.title)


def named(name: str, layout: Layout) -> Layout:
    """A game's form, with the name that the site keeps."""
    return [Text(NAME, "Name", initial=name, required=True, limit=80), *layout]


def rows(more: str, filled: Layout, blank: Layout, *, shown: int = 2) -> list[Field | Group]:
    """The rows in use and `shown` blank ones. Each tap on `more` unfolds a few others."""
    rest = rows(more, (), blank[shown:], shown=_MORE_ROWS) if blank[shown:] else []
    return [*filled, *blank[:shown], *([Group(more, rest, folded=True)] if rest else [])]


def _kept(layout: Layout, keep: Callable[[Group], bool]) -> list[Field | Group]:
    kept: list[Field | Group] = []
    for item in layout:
        if not isinstance(item, Group):
            kept.append(item)
        elif keep(item) and (inside := _kept(item.fields, keep)):
            kept.append(replace(item, fields=inside))
    return kept


def sections(layout: Layout) -> list[Group]:
    """Each with its key filled in, and unfolded."""
    details = Group("Details", (), key=DETAILS)
    others: list[Group] = []
    for item in _kept(layout, lambda group: not group.whole_only):
        if not (isinstance(item, Group) and item.title):
            details = replace(details, fields=[*details.fields, item])
        elif key_of(item) == DETAILS:
            details = replace(item, fields=[*details.fields, *item.fields], key=DETAILS)
        else:
            others.append(replace(item, key=key_of(item) or f"section-{len(others) + 1}"))
    return [replace(each, folded=False) for each in (details, *others) if each.fields]


def _parts(layout: Layout, key: str) -> Iterator[Field | Group]:
    for item in layout:
        if not isinstance(item, Group):
            if item.name == key:
                yield item
        elif key in (key_of(item), _slug(item.title)):
            yield replace(item, folded=False)
        else:
            yield from _parts(item.fields, key)


def part(layout: Layout, key: str) -> Field | Group | None:
    """The section with that key, or else the group or the one field that it names."""
    every = sections(layout)
    section = next((each for each in every if each.key == key), None)
    return section or next(_parts([*every, *layout], key), None)


def _without_echo(section: Group) -> Group:
    """A section that is one field of the same name needs no title over it."""
    only = section.fields[0]
    echoes = len(section.fields) == 1 and isinstance(only, Field) and only.label == section.title
    return replace(section, title="") if echoes else section


def _step(title: str, shared: Sequence[Group]) -> Group:
    first, *others = shared
    if not others:
        return replace(first, title=title)
    lead = replace(first, title="") if first.title == title else first
    return Group(title, [lead, *map(_without_echo, others)], key=first.key)


def steps(layout: Layout) -> list[Group]:
    """What a new character is asked, a page at a time. A step has its first section's key."""
    shared: dict[str, list[Group]] = {}
    for each in _kept(sections(layout), lambda group: group.making):
        if isinstance(each, Group):
            shared.setdefault(each.step or each.title, []).append(each)
    return [_step(title, groups) for title, groups in shared.items()]
