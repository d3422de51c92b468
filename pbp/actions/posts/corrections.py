"""Telling a corrected secret from a new one, so that only a correction keeps its wider audience."""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from pbp import markup
from pbp.threads.models import Part

FEW = 12  # letters that a correction may add in one place, whatever they are
ALIKE = 0.7
MOST_WORDS = 500  # between the first change and the last; comparing more takes too long
MOST_PAIRS = 100
_ADDRESS = re.compile(r' (?:src|href)="([^"]*)"')
_LABEL = re.compile(r'<span class="secret-to[^>]*>(?:In |Revealed; it was in |[^<]*? for )([^<]*)')
_SENTENCE = re.compile(r"\w[^.!?。！？]*")
_UNSPACED = "\u0e00-\u0eff\u3000-\u9fff"  # scripts that are compared letter by letter
_WORD = re.compile(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]{{1,40}}")

Secrets = dict[int, list[Part]]


def _text(parts: list[Part]) -> str:
    return " ".join(part.text for part in parts)


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))


def _jumbled(was: str, now: str) -> bool:
    """One word with the same letters, as “nwo” and “now”: too short to be alike by any ratio."""
    letters = [sorted(filter(str.isalpha, word.casefold())) for word in (was, now)]
    return " " not in now and letters[0] == letters[1] and len(letters[1]) == _letters(now)


def _addresses(parts: list[Part]) -> set[str]:
    return {address for part in parts for address in _ADDRESS.findall(part.html)}


def _recipients(parts: list[Part]) -> list[str]:
    return _LABEL.findall(markup.revealed(parts[0].html))[:1]


def _differing(old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
    """Without the words that both begin and end with."""
    for _ in range(2):
        same = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), None)
        same = min(len(old), len(new)) if same is None else same
        old, new = old[same:][::-1], new[same:][::-1]
    return old, new


def _distance(old: list[Part], new: list[Part]) -> float | None:
    """How much it changes, or None if the new secret says something that the old did not."""
    before, after = _differing(_WORD.findall(_text(old)), _WORD.findall(_text(new)))
    if _recipients(old) != _recipients(new) or not _addresses(new) <= _addresses(old):
        return None
    if max(len(before), len(after)) > MOST_WORDS:
        return None
    changed, fresh = 0.0, 0
    for step, *ends in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        was, now = " ".join(before[ends[0] : ends[1]]), " ".join(after[ends[2] : ends[3]])
        if step == "equal":
            continue
        alike = SequenceMatcher(None, was, now).ratio() if len(was + now) < MOST_WORDS else 0
        mended = alike >= ALIKE or _jumbled(was, now)
        added = max(0, _letters(now) - _letters(was) * mended)
        if added > FEW:
            return None
        changed, fresh = changed + (1 - alike) * len(was + now), fresh + added
    sentences = [len(_SENTENCE.findall(_text(parts))) for parts in (old, new)]
    says_more = 3 * fresh > _letters(_text(new)) or (fresh and sentences[1] > sentences[0])
    return None if says_more else changed


def corrected(old: Secrets, new: Secrets) -> dict[int, int]:
    """For each new secret that is plainly a correction, the old one. In doubt, it is not."""
    if len(old) * len(new) > MOST_PAIRS:
        return {}
    pairs = [
        (distance, was, now)
        for was in old
        for now in new
        if (distance := _distance(old[was], new[now])) is not None
    ]
    return {
        now: was
        for distance, was, now in pairs
        if all(other > distance for other, a, b in pairs if (a == was) != (b == now))
    }
