"""What an onlooker may see of a bout."""

from dataclasses import dataclass

from games.core import Onlooker, Rolled
from games.torchbearer import helping, pool, referee, terms
from games.torchbearer.attempt import Attempt, hits
from games.torchbearer.bout import Side
from games.words import signed, successes


@dataclass(frozen=True, slots=True)
class SideCard:
    name: str
    skill: str
    ob: str
    modifiers: list[str]
    helpers: list[str]
    trait: str = ""
    working: str = ""
    rolls: tuple[Rolled, ...] = ()
    lenders: tuple[str, ...] = ()
    result: str = ""
    mood: str = ""  # "sealed"; or "pass", "fail" or "tie", once that may be known
    tiebreakers: str = ""
    spell_notes: str = ""  # for the GM, who sets the Ob by them


@dataclass(frozen=True, slots=True)
class TrialCard:
    stakes: str
    versus: bool
    sides: list[SideCard]


def _ob(side: Side, onlooker: Onlooker) -> str:
    attempt = side.attempt
    if side.bout.versus:
        return ""
    if attempt.ob is None:
        return "Ob to be set"
    if attempt.terms.hidden:
        return f"Ob {attempt.ob}, hidden" if onlooker.gm else "Hidden Ob"
    return f"Ob {attempt.ob}"


def _result(side: Side, onlooker: Onlooker) -> tuple[str, str]:
    attempt, outcome = side.attempt, side.bout.outcome(side.index)
    if not attempt.rolled:
        return "", ""
    if attempt.sealed:
        total = f" ({successes(attempt.score.net)})" if onlooker.gm else ""
        return f"Sealed until the other side rolls{total}", "sealed"
    if attempt.terms.secret and not onlooker.gm:
        return "Rolled in secret", "sealed"
    total, open_ = successes(attempt.score.net), onlooker.gm or not attempt.terms.hidden
    if outcome is None or not (open_ or (side.bout.decided and not attempt.terms.guessing)):
        return total, ""
    verdict = referee.verdict(side, outcome, numbers=open_)
    if attempt.ob == 0 and open_:  # nothing can fail, as for disposition: only the count matters
        verdict = successes(outcome.successes)
    verdict = verdict[0].upper() + verdict[1:]
    mood = "tie" if outcome.tied else "pass" if outcome.passed else "fail"
    return verdict + (" (the GM’s override)" if attempt.override is not None else ""), mood


def _working(attempt: Attempt) -> str:
    gift = f", and {pool.GIFT}D from the opponent’s trait" if attempt.gift else ""
    return attempt.pool.working + gift if attempt.pool else ""


def _spell_notes(side: Side) -> str:
    spells = side.who.sheet.spells if side.attempt.spell else ()
    return next((each.notes for each in spells if each.name == side.attempt.spell), "")


def side_card(side: Side, onlooker: Onlooker) -> SideCard:
    attempt = side.attempt
    unseen = (attempt.sealed or attempt.terms.secret) and not onlooker.gm
    result, mood = _result(side, onlooker)
    return SideCard(
        name=side.name,
        skill=attempt.terms.skill,
        ob=_ob(side, onlooker),
        modifiers=[
            *([f"With {attempt.terms.weapon}"] if attempt.terms.weapon else []),
            *terms.modifiers(attempt.terms),
            *(f"{signed(dice)}D ({name})" for name, dice in attempt.terms.extras if dice),
        ],
        helpers=[helping.described(side.table, way) for way in helping.given(side)],
        trait=attempt.trait,
        working="" if unseen else _working(attempt),
        rolls=() if unseen else tuple(each for each in (attempt.latest, attempt.gift) if each),
        lenders=side.lenders,
        result=result,
        mood=mood,
        spell_notes=_spell_notes(side) if onlooker.gm else "",
        tiebreakers=", then ".join(successes(hits(rolled)) for rolled in attempt.tiebreakers),
    )
