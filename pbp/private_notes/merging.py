"""Joining two edits of one text, line by line. Where they clash, both wordings stay."""

from __future__ import annotations

from difflib import SequenceMatcher
from typing import NamedTuple

MOST_COMPARED = 2000  # lines, since comparing takes time by their square


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]
    side: int


def _shared(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(old), len(new)))


def _edits(base: list[str], text: list[str], side: int) -> list[_Edit]:
    head = _shared(base, text)
    tail = _shared(base[head:][::-1], text[head:][::-1])
    old, new = base[head : len(base) - tail], text[head : len(text) - tail]
    if max(len(old), len(new)) > MOST_COMPARED:
        return [_Edit(head, head + len(old), new, side)]
    steps = SequenceMatcher(None, old, new).get_opcodes()
    return [_Edit(head + a, head + b, new[c:d], side) for do, a, b, c, d in steps if do != "equal"]


def _clashes(edits: list[_Edit]) -> list[list[_Edit]]:
    """In groups that touch the same lines, or add at the same place."""
    groups: list[list[_Edit]] = []
    end = -1
    for edit in sorted(edits, key=lambda each: (each.start, each.end)):
        if groups and (edit.start < end or edit[:2] == groups[-1][-1][:2]):
            groups[-1].append(edit)
        else:
            groups.append([edit])
        end = max(end, edit.end)
    return groups


def _applied(base: list[str], edits: list[_Edit], start: int, end: int) -> list[str]:
    lines = []
    for edit in edits:
        lines += base[start : edit.start] + edit.lines
        start = edit.end
    return lines + base[start:end]


def _holds(whole: list[str], part: list[str]) -> bool:
    return not part or "\n".join(["", *part, ""]) in "\n".join(["", *whole, ""])


def _both(saved: list[str], typed: list[str]) -> list[str]:
    if _holds(saved, typed):
        return saved
    if _holds(typed, saved):
        return typed
    return saved + ([""] if saved[-1] and typed[0] else []) + typed


def merged(base: str, saved: str, typed: str) -> str:
    """`saved` and `typed` both grew from `base`."""
    if saved in (base, typed):
        return typed
    lines = base.split("\n")
    edits = [*_edits(lines, saved.split("\n"), 0), *_edits(lines, typed.split("\n"), 1)]
    settled = []
    for group in _clashes(edits):
        start, end = group[0].start, max(edit.end for edit in group)
        sides = ([edit for edit in group if edit.side == side] for side in (0, 1))
        wordings = [_applied(lines, own, start, end) for own in sides if own]
        settled.append(_Edit(start, end, _both(wordings[0], wordings[-1]), 0))
    return "\n".join(_applied(lines, settled, 0, len(lines)))
