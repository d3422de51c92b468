"""All that goes into a test's roll, added up: its notation, its working and its odds."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from games import dice, roster
from games.core import Preview
from games.custom import bands, rolls, sheet_rolls
from games.custom.design import Field
from games.custom.picks import bonus_words, edge_words
from games.custom.rolls import Changes, Filled
from games.custom.sheet import Numbers, conditions_of, numbers
from games.custom.state import Custom
from games.custom.trial import Picks, Trial
from games.dice.sum_odds import MAX_WORK, work

_QUICK = MAX_WORK // 50  # for odds that a page may show of many rolls
_HOW_MANY = re.compile(r"\b([1-9]|10) (?=\d+-sided|Fudge)")
_NUMERALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@dataclass(frozen=True, slots=True)
class Worked:
    filled: Filled
    working: str
    sealed: bool
    aids: tuple[str, ...]
    open_aids: tuple[str, ...]
    spends: tuple[tuple[Field, int], ...]  # each track, and its boxes


def numbers_of(table: Custom, who: int) -> Numbers:
    design = table.settings
    return roster.once(
        table.characters, ("numbers", who), lambda: numbers(design, table.sheet(who)), design
    )


def unrollable(table: Custom, test: Trial) -> str:
    """Why not, if the design has lost a number that the roll names."""
    design, roll = table.settings, test.terms.roll
    return rolls.missing(design, roll.text, design.fields.get(roll.rows))


def helping(table: Custom, test: Trial) -> list[int]:
    """Help counts while its giver is still with the party."""
    return [n for n in test.helpers if table.characters[n].present or table.characters[n].aside]


def _own(table: Custom, test: Trial, picks: Picks) -> list[str]:
    """What the roller gave themself. It names them, since one fold may hold several rolls."""
    why = f" ({picks.reason})" if picks.reason else ""
    given = [bonus_words(test.terms.mechanics, picks.modifier) + why] if picks.modifier else []
    given += [edge_words(picks.edge)] if picks.edge else []
    return [f"{table.name(test.who)}’s own {each}" for each in given]


def work_out(table: Custom, test: Trial, picks: Picks) -> Worked:
    """Refuses what cannot be rolled. Neither its words nor its refusals hold a hidden target."""
    design, sheet, terms = table.settings, table.sheet(test.who), test.terms
    mechanics = terms.mechanics
    conditions = conditions_of(design, sheet) if terms.is_a_test else []
    spends = [(design.fields[key], count) for key, count in picks.boosts.items()]
    helps = [f"help from {table.name(helper)}" for helper in helping(table, test)]
    name = table.name(test.who)
    spent = {track.key: f"{count * track.cost} {track.name} from {name}" for track, count in spends}
    bonuses = [
        ("the GM’s modifier", terms.modifier),
        (picks.reason or "modifier", picks.modifier),
        *((each.name, each.modifier) for each in conditions),
        *((each, mechanics.help_bonus) for each in helps if mechanics.help == "bonus"),
        *((f"{track.name} spent", count * track.boost) for track, count in spends),
    ]
    edges = [(f"{edge_words(terms.edge)} from the GM", terms.edge)]
    edges += [(edge_words(picks.edge), picks.edge)]
    edges += [(f"advantage by {each}", 1) for each in helps if mechanics.help == "advantage"]
    edge = sum({each for _, each in edges})  # they cancel, and never pile up
    notes = [words for words, each in edges if each]
    if notes and not edge:
        notes[-1] += " (they cancel)"
    bonus = sum(each for _, each in bonuses)
    if edge and mechanics.advantage == "bonus":
        notes[-1] += f" {bonus_words(mechanics, edge * mechanics.advantage_bonus)}"
        bonus, edge = bonus + edge * mechanics.advantage_bonus, 0
    # A player may have corrected the row since it was called.
    roll = terms.roll
    now = sheet_rolls.in_rows(design, sheet).get(roll.name, roll) if roll.rows else roll
    roll = now if now.keys == roll.keys else roll
    filled = rolls.fill(
        design,
        sheet,
        roll.text,
        npc=test.npc,
        rows=design.fields.get(roll.rows),
        row=roll.row,
        changes=Changes(bonus, edge, terms.target, terms.hidden, mechanics),
        known=numbers_of(table, test.who),
    )
    added = [f"{words} {bonus_words(mechanics, each)}" for words, each in bonuses if each]
    if test.npc:
        secret = bool(spends) or any(each.modifier for each in conditions)
    else:
        secret = not design.secret_keys.isdisjoint(picks.boosts)
    return Worked(
        filled,
        ", ".join(filter(None, [filled.working, *added, *notes])),
        sealed=filled.secret or secret or test.is_unnamed(design),
        aids=(*_own(table, test, picks), *helps, *spent.values()),
        open_aids=(*helps, *(spent[key] for key in spent if key not in design.secret_keys)),
        spends=tuple((track, count * track.cost) for track, count in spends),
    )


def odds(test: Trial, filled: Filled, *, quick: bool = False) -> list[tuple[str, float]]:
    """Each band's, the best first. They betray a hidden target."""
    outcomes = test.terms.outcomes
    if outcomes is None or (quick and is_slow(filled)):
        return []
    chances = bands.odds(outcomes, filled) or ()
    named = zip(outcomes.bands, bands.ranges(outcomes), chances, strict=False)
    plain = test.terms.by_margin and [band.least for band in outcomes.bands[1:]] == [0]
    found = [(band.name if plain else f"{band.name} ({words})", p) for band, words, p in named]
    return found[::-1]


def is_slow(filled: Filled) -> bool:
    notation = dice.parse(filled.notation) if filled.notation else None
    return isinstance(notation, dice.Sum) and work(notation) > _QUICK


def in_words(filled: Filled) -> str:
    """The dice, for one who reads no notation. Like the notation, it lacks a hidden target."""
    if not filled.notation:
        return f"no dice, so a total of {filled.flat}"
    notation, against = dice.parse(filled.notation), ""
    if isinstance(notation, dice.Sum) and notation.target is not None:
        against = f", needing {notation.target} or {'less' if notation.under else 'more'}"
        notation = replace(notation, target=None)
    words = _HOW_MANY.sub(lambda found: f"{_NUMERALS[int(found[1]) - 1]} ", notation.words())
    words = re.sub(r"the \w+est 1 of (?=one )", "", words)
    return words.replace("est 1 of", "est of") + against


def in_figures(worked: Worked) -> str:
    return ": ".join(filter(None, [worked.filled.notation, worked.working]))


def in_full(worked: Worked) -> str:
    figures = in_figures(worked)
    return in_words(worked.filled) + (f" ({figures})." if figures else ".")


def preview(test: Trial, worked: Worked) -> Preview:
    """For the roller's form, which a player and a GM who rolls for them see alike."""
    terms, filled = test.terms, worked.filled
    lines = [f"{each}." for each in (f"Roll {in_words(filled)}", in_figures(worked)) if each]
    chances = [] if terms.hidden else odds(test, filled)
    if terms.hidden:
        lines.append("The target is hidden, and so are the odds.")
    elif terms.by_margin and filled.target is None:
        lines.append("With no target there are no odds: the GM will judge the total.")
    elif terms.outcomes and not chances:
        lines.append("Its odds would take too long to work out. It can still be rolled.")
    if worked.sealed:
        told = "the outcome" if terms.outcomes else "that there was a roll"
        lines.append(f"These dice are secret: the others are told only {told}.")
    return Preview(lines, chances)
