"""Rolls as HTML. It is built here, since a page holds hundreds of dice and templates are slow."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from django.utils.html import format_html
from django.utils.safestring import SafeString

from games import dice
from games.dice import Die, Roll
from games.refusal import Refusal
from pbp.rolls.models import Entry

_SAID = {
    "success": "success",
    "wyrm": "wyrm",
    "added": "extra die",
    "exploded": "adds a die",
    "rerolled": "re-rolled",
    "dropped": "dropped",
    "floored": "counts as 10",
}
_FUDGE = {1: "−", 2: "0", 3: "+"}


@dataclass(frozen=True)
class Logged:
    """One roll of an entry. `roll` covers its whole chain, and `new_dice` are its own."""

    label: str
    roll: Roll
    new_dice: tuple[Die, ...]
    working: str
    lenders: tuple[str, ...]


@lru_cache(maxsize=1024)
def scored(notation: str, faces: tuple[int, ...]) -> Roll:
    return dice.score_faces(dice.parse(notation), faces)


def rolls_in(entry: Entry) -> list[Logged]:
    """Only for a roll entry that the viewer may read."""
    found = []
    for logged, caption in zip(json.loads(entry.body)["rolls"], entry.captions, strict=False):
        try:
            roll = scored(logged["notation"], tuple(caption["faces"]))
        except Refusal:  # imported from a later release
            plain = tuple(Die(sides, face) for sides, face in logged["dice"])
            roll = Roll(logged["notation"], plain, logged["result"], "")
        new = roll.dice[len(roll.dice) - len(logged["dice"]) :]
        found.append(
            Logged(logged["label"], roll, new, caption["working"], tuple(caption["lenders"]))
        )
    return found


def _shown(die: Die) -> str:
    return _FUDGE[die.face] if "fudge" in die.marks else str(die.face)


def _said(die: Die, lender: str) -> str:
    notes = [words for mark, words in _SAID.items() if mark in die.marks]
    notes += [f"from {lender}"] if lender else []
    return f"{_shown(die)} ({', '.join(notes)})" if notes else _shown(die)


@lru_cache(maxsize=1024)
def _die(die: Die, lender: str) -> SafeString:
    return format_html(
        '<span class="{}" data-sides="{}" data-face="{}"{}>{}</span>',
        " ".join(["die", *sorted(die.marks), *["lent"] * bool(lender)]),
        die.sides,
        die.face,
        format_html(' title="From {}"', lender) if lender else "",
        _shown(die),
    )


@lru_cache(maxsize=1024)
def tray(thrown: tuple[Die, ...], lenders: tuple[str, ...] = ()) -> SafeString:
    """The dice in the order drawn. `lenders` are behind the last dice of the first throw."""
    if not thrown:
        return SafeString('<span class="dice quiet">No dice</span>')
    first = sum("added" not in die.marks for die in thrown)
    lent = dict(zip(reversed(range(first)), reversed(lenders), strict=False))
    each = [(die, lent.get(place, "")) for place, die in enumerate(thrown)]
    return format_html(
        '<span class="dice" role="img" aria-label="Dice: {}">{}</span>',
        ", ".join(_said(*pair) for pair in each),
        SafeString(" ".join(_die(*pair) for pair in each)),
    )


def _working(logged: Logged) -> str:
    """Where the numbers came from, then what the dice made of them, ending in bold."""
    line = logged.roll.working
    line = f"Total: {line}" if line.lstrip("-").isdigit() else line
    cut = max((line.rfind(mark) + len(mark) for mark in (": ", "= ") if mark in line), default=0)
    source = f'<span class="quiet">{escape(logged.working)}</span> ' if logged.working else ""
    outcome = escape(str(logged.roll.result.get("outcome") or "total"))
    ending = f'<strong class="{outcome}">{escape(line[cut:])}</strong>'
    return f"{source}<span>{escape(line[:cut])}{ending}</span>"


def _roll(logged: Logged, corner: str) -> str:
    label = f'<strong dir="auto">{escape(logged.label)}</strong> ' if logged.label else ""
    return (
        f'<div class="roll"><p class="roll-name">{label}'
        f"<code>{escape(logged.roll.notation)}</code>{corner}</p>"
        f"{tray(logged.roll.dice, logged.lenders)}"
        f'<p class="roll-working">{_working(logged)}</p></div>'
    )


def _badges(entry: Entry) -> str:
    badges = [("secret", "Secret")] if entry.audience else [("", "Revealed")] * entry.revealed
    badges += [("bad", "Void")] * entry.voided
    return "".join(f' <span class="badge {look}">{words}</span>' for look, words in badges)


def card(entry: Entry, campaign_url: str) -> SafeString:
    """An entry's rolls. The browser turns the link into a check mark once it has earned one."""
    proof = escape(f"{campaign_url}rolls/{entry.n}/")
    corner = f'{_badges(entry)} <a class="roll-proof" href="{proof}">Proof</a>'
    rolls = (_roll(each, "" if place else corner) for place, each in enumerate(rolls_in(entry)))
    look = "rolls voided" if entry.voided else "rolls"
    return SafeString(f'<div class="{look}" data-entry="{entry.n}">{"".join(rolls)}</div>')
