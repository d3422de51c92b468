"""Reads a sum from tidied text."""

import re
from dataclasses import replace

from games.dice.roll import MAX_SIDES
from games.dice.sum_advice import Typed, advice
from games.dice.sums import Sum, Term, written
from games.dice.typed import EXAMPLES, check_dice, number, unreadable
from games.refusal import Refusal

_TERM = re.compile(
    r" ?(?P<sign>[+-])? ?(?:"
    r"(?P<count>[0-9]+)? ?d ?(?P<sides>[0-9]+|%|f)"
    r"(?P<explodes> ?!)?(?P<rerolls>(?: ?ro ?[0-9]+)*)"
    r"(?: ?(?P<choice>[kd]) ?(?P<end>[hl]) ?(?P<chosen>[0-9]+)"
    r"| ?cs ?(?P<way>[<>]) ?= ?(?P<meets>[0-9]+))?"
    r"(?: ?\* ?(?P<times>[0-9]+))?"
    r"|(?P<number>[0-9]+))"
)
_LAST_WORD = re.compile(
    r" ?(?:(?P<edge>adv(?:antage)?|dis(?:adv(?:antage)?)?)|(?P<aim>dc|under) ?(?P<target>[0-9]+))"
)


def read_sum(text: str, label: str = "") -> Sum:
    """The label is only for a refusal, whose advice keeps it."""
    terms, end = _terms(text)
    at = end
    edges: list[re.Match[str]] = []
    aims: list[re.Match[str]] = []
    while terms and (match := _LAST_WORD.match(text, at)):
        (edges if match["edge"] else aims).append(match)
        at = match.end()
    if at < len(text):
        typed = Typed(terms, text[end:at], text[at:], label)
        raise unreadable(typed.rest, advice(typed, _only_terms))
    if not any(term.sides for term in terms):
        raise Refusal(f"“{text}” has no dice in it. Write something like {EXAMPLES}.")
    if len(aims) > 1:
        raise Refusal("A roll has only one target: either dc or under, once.")
    if len(edges) > 1:
        raise Refusal("Write adv or dis only once. If one cancels the other, leave out both.")
    if edges:
        others = Typed(terms, aims[0][0] if aims else "", "", label)
        terms = _with_second_d20(others, lowest=edges[0]["edge"].startswith("dis"))
    check_dice(sum(term.count for term in terms if term.sides))
    target = number(aims[0]["target"]) if aims else None
    under = bool(aims) and aims[0]["aim"] == "under"
    canonical = written(terms, target, under)
    return Sum(canonical=canonical, terms=tuple(terms), target=target, under=under)


def _terms(text: str) -> tuple[list[Term], int]:
    """The terms that the text starts with, and where they end."""
    terms: list[Term] = []
    at = 0
    while match := _TERM.match(text, at):
        if match["sign"] and not terms:
            raise unreadable(text, "A roll cannot start with a sign: signs go between its terms.")
        if terms and not match["sign"]:
            break
        terms.append(_term(match))
        at = match.end()
    return terms, at


def _only_terms(text: str) -> list[Term]:
    terms, at = _terms(text)
    return terms if at == len(text) else []


def _with_second_d20(typed: Typed, lowest: bool) -> list[Term]:
    terms = typed.terms
    d20s = [term for term in terms if (term.count, term.sides) == (1, 20)]
    if len(d20s) != 1 or d20s[0].explodes or d20s[0].keep or d20s[0].counts:
        word, keep = ("dis", "kl") if lowest else ("adv", "kh")
        how, dice = f", as in 3d6{keep}2", typed.dice
        alone = sum(bool(term.sides) for term in terms) == 1
        if dice and alone and typed.can_take("keep") and not dice.explodes:
            how = f": write {typed.with_dice(count=dice.count + 1, keep=dice.count, lowest=lowest)}"
        raise Refusal(
            f"“{word}” needs exactly one plain 1d20 in the sum. Otherwise, roll one more die and "
            f"say how many to keep{how}."
        )
    return [replace(t, count=2, keep=1, lowest=lowest) if t is d20s[0] else t for t in terms]


def _term(match: re.Match[str]) -> Term:
    sign = -1 if match["sign"] == "-" else 1
    if match["number"]:
        return Term(sign, number(match["number"]))
    chosen = number(match["chosen"] or "0")
    term = Term(
        sign,
        count=number(match["count"] or "1"),
        sides={"%": 100, "f": 3}.get(match["sides"]) or number(match["sides"]),
        fudge=match["sides"] == "f",
        explodes=bool(match["explodes"]),
        keep=chosen if match["choice"] == "k" else 0,
        drop=chosen if match["choice"] == "d" else 0,
        lowest=match["end"] == "l",
        rerolls=tuple(map(number, re.findall("[0-9]+", match["rerolls"]))),
        at_least=number(match["meets"]) if match["way"] == ">" else None,
        at_most=number(match["meets"]) if match["way"] == "<" else None,
        times=number(match["times"]) if match["times"] else None,
    )
    _check_dice_of(term)
    if term.explodes and match["choice"]:
        raise Refusal("Dice can explode (!) or be kept or dropped (kh, kl, dh, dl), but not both.")
    if match["choice"] == "k" and not 1 <= chosen <= term.count:
        raise Refusal(f"Cannot keep {chosen} of {term.count} dice.")
    if match["choice"] == "d" and not 1 <= chosen < term.count:
        raise Refusal(f"Cannot drop {chosen} of {term.count} dice: some must go and some stay.")
    return term


def _check_dice_of(term: Term) -> None:
    if not term.count:
        raise Refusal("A term needs at least one die.")
    if not 1 <= term.sides <= MAX_SIDES:
        raise Refusal(f"A die has from 1 to {MAX_SIDES} sides, not {term.sides}.")
    if term.explodes and (term.fudge or term.sides < 2):
        raise Refusal("Only a numbered die with 2 or more sides can explode. Leave out the !.")
    if term.explodes and term.rerolls:
        raise Refusal("Dice can explode (!) or be re-rolled (ro), but not both.")
    if term.fudge and (term.rerolls or term.counts):  # would 1 be the face or the worth?
        raise Refusal(
            f"Fudge dice cannot be re-rolled (ro) or counted (cs). Write {term.count}d3 instead."
        )
    for face in term.rerolls:
        if not 1 <= face <= term.sides:
            raise Refusal(f"A d{term.sides} never shows {face}, so it cannot be re-rolled on one.")
        if term.rerolls.count(face) > 1:
            raise Refusal(f"“ro{face}” may come only once in a term.")
