"""A test in words, for one onlooker: its line in the story, and its card."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field

from games.core import Onlooker, Rolled
from games.custom import bands, working
from games.custom.picks import bonus_words, edge_words
from games.custom.state import Custom
from games.custom.trial import Terms, Trial
from games.refusal import Refusal
from games.results import Mood, Result, Role, waiting_for
from games.words import signed

_FOR_AN_NPC = {Mood.GOOD: Mood.BAD, Mood.BAD: Mood.GOOD}


@dataclass(slots=True)
class Card:
    stakes: str
    badges: list[str]
    secret: list[str]  # what this onlooker knows and the table does not
    helpers: list[str]
    aids: tuple[str, ...] = ()  # all that went into the roll, which covers its helpers
    asks_help: bool = False
    bands: list[tuple[str, str]] = field(default_factory=list)  # each name and range
    odds: list[tuple[str, float]] = field(default_factory=list)
    rolled: Rolled | None = None
    outcome: str = ""
    mood: str = ""


def _number(number: int) -> str:
    return str(number).replace("-", "−")


def stopped(typed: str) -> str:
    """Someone's words, to end a sentence with."""
    return typed if typed.rstrip("\"'”’)").endswith(tuple(".!?…。！？")) else f"{typed}."


def _sees_dice(test: Trial, onlooker: Onlooker) -> bool:
    return test.throw is not None and (not test.throw.sealed or test.is_open_to(onlooker))


def _target(test: Trial, onlooker: Onlooker) -> str:
    """A sealed roll's own target may be one of the hidden numbers."""
    throw = test.throw
    aim = throw if throw and (throw.hidden or _sees_dice(test, onlooker)) else test.terms
    if aim.hidden and not onlooker.gm:
        return "hidden target"
    own = test.begun != "called" and test.terms.target is not None
    if aim.target is None or (own and not (test.is_open_to(onlooker) or aim is throw)):
        return ""
    under = " or less" if throw and aim is throw and throw.under else ""
    words = f"target {_number(aim.target)}{under}{' (hidden)' if aim.hidden else ''}"
    return f"own {words}" if own else words


def _aids(test: Trial, onlooker: Onlooker) -> tuple[str, ...]:
    if test.throw is None:
        return ()
    return test.throw.aids if _sees_dice(test, onlooker) else test.throw.open_aids


def modifiers(terms: Terms) -> list[str]:
    bonus = [bonus_words(terms.mechanics, terms.modifier)] if terms.modifier else []
    return bonus + ([edge_words(terms.edge)] if terms.edge else [])


def _tried(table: Custom, test: Trial, onlooker: Onlooker) -> str:
    return ", ".join(filter(None, [test.label(table.settings, onlooker), _target(test, onlooker)]))


def outcome(test: Trial, onlooker: Onlooker) -> str:
    """Of a test that has been rolled."""
    throw, band = test.throw, test.band
    if throw is None or not _sees_dice(test, onlooker):
        return band.name if band else "rolled in secret"
    total = _number(throw.total)
    if throw.hidden and onlooker.gm and throw.margin is not None:
        total += f", margin {signed(throw.margin)}"
    if band:
        return f"{band.name} ({total})"
    if throw.margin is not None:
        return f"{'passes' if throw.margin >= 0 else 'fails'} ({total})"
    return f"total {total}"


def _price(test: Trial, onlooker: Onlooker) -> str:
    ruling = test.ruling
    if ruling is None:
        return ""
    condition = ruling.condition_name if onlooker.gm or not test.npc else ""
    parts = ["a twist" if ruling.twist else "", condition]
    return "".join(f"; {each}" for each in parts if each)


def _mood(test: Trial) -> Mood:
    mood = test.band.mood if test.band else Mood.EVEN
    return _FOR_AN_NPC.get(mood, mood) if test.npc else mood


def result(table: Custom, test: Trial, onlooker: Onlooker) -> Result:
    tried, throw = _tried(table, test, onlooker), test.throw
    if throw is None:
        if test.done:  # called off, as a line of its own says
            return Result(tried, "", Mood.EVEN, test.who, voided=test.voided)
        awaited = "the GM" if test.npc else table.name(test.who)
        return Result(tried, waiting_for([awaited]), Mood.OPEN, test.who, voided=test.voided)
    words, mood = outcome(test, onlooker) + _price(test, onlooker), _mood(test)
    if test.lacks_target and not test.done:
        words, mood = f"{words}; {waiting_for(['the GM'])}", Mood.OPEN
    rolled, seen = throw.rolled, _sees_dice(test, onlooker)
    return Result(
        tried,
        words,
        mood,
        test.who,
        dice=((rolled.entry, rolled.index),) if rolled and seen else (),
        entries=(rolled.entry,) if rolled else (),
        aids=_aids(test, onlooker),
        voided=test.voided,
    )


def verdict(table: Custom, test: Trial, onlooker: Onlooker) -> str:
    return f"{_tried(table, test, onlooker)} — {outcome(test, onlooker)}."


def say_verdict(table: Custom, test: Trial) -> Custom:
    """To the table, and again to those who may know more. A reader is shown the fuller one."""
    name = table.name(test.who)

    def line(onlooker: Onlooker) -> str:
        return f"{name}: {verdict(table, test, onlooker)}"

    public, own = line(Onlooker()), line(Onlooker(test.npc, frozenset([test.who])))
    table = table.say(public, about=[test.who], role=Role.VERDICT)
    if own != public:
        table = table.say(own, test.secret, about=[test.who], role=Role.VERDICT)
    return table


def card(table: Custom, test: Trial, onlooker: Onlooker) -> Card:
    terms, throw = test.terms, test.throw
    badges = [_target(test, onlooker), *modifiers(terms)]
    named = test.is_unnamed(table.settings) and test.is_open_to(onlooker)
    shown = Card(
        terms.stakes,
        badges=[each[0].upper() + each[1:] for each in badges if each],
        secret=[terms.roll.name] if named else [],
        helpers=[table.name(helper) for helper in working.helping(table, test)],
        aids=_aids(test, onlooker),
    )
    if throw:
        shown.rolled = throw.rolled if _sees_dice(test, onlooker) else None
        shown.outcome, shown.mood = outcome(test, onlooker), _mood(test)
        return shown
    shown.asks_help = test.begun == "asked" and not shown.helpers
    if terms.hidden and onlooker.gm:
        with suppress(Refusal):
            filled = working.work_out(table, test, test.meant.but(boosts={})).filled
            shown.odds = working.odds(test, filled, quick=True)
    if terms.outcomes and not terms.by_margin:
        names = (band.name for band in terms.outcomes.bands)
        shown.bands = list(zip(names, bands.ranges(terms.outcomes), strict=True))
    return shown
