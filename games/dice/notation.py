"""Reads notation as people type it. Text is understood whole or refused whole."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from games.dice import action, pool
from games.dice.roll import MAX_DICE, MAX_SIDES, Notation
from games.dice.sums import Sum, Term
from games.refusal import Refusal

MAX_LENGTH = 200
MAX_NUMBER = 9999
EXAMPLES = "2d6+1, 5D Ob3 or torg 14 dn18"

_TIDY = str.maketrans(
    dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014", "-")
    | dict.fromkeys("\u200b\u2060\ufeff", " ")
)


def _patterns(words: Mapping[str, str]) -> dict[str, re.Pattern[str]]:
    """In these patterns a space is optional and N stands for a number."""
    return {
        form: re.compile(" ?" + pattern.replace(" ", " ?").replace("N", "([0-9]+)"))
        for form, pattern in words.items()
    }


# Each word's canonical form, and how it may be typed.
_POOL_WORDS = _patterns(
    {
        "{}D": "N d",
        "+{}D": r"\+ N d",
        "-{}D": "- N d",
        "+{}s": r"\+ N s",
        "-{}s": "- N s",
        "Ob{}": "ob(?:stacle)? N",
        "deeper": "deeper",
        "ofcourse": "of course",
        "reroll6": "re-?roll 6(?![0-9])(?:['’]?s)?",
    }
)
_ACTION_WORDS = _patterns(
    {"torg {}": "torg N", "+{}": r"\+ N", "-{}": "- N", "dn{}": "dn N"}
    | {word: word for word in (*action.FLAGS, *action.STEPS)}
    | {"defence": "defen[cs]e", "floor10": "floor 10(?![0-9])"}
)
_TERM = re.compile(
    r" ?(?P<sign>[+-])? ?(?:"
    r"(?P<count>[0-9]+)? ?d ?(?P<sides>[0-9]+|%|f)"
    r"(?P<explodes> ?!)?(?: ?k ?(?P<end>[hl]) ?(?P<keep>[0-9]+))?"
    r"|(?P<number>[0-9]+))"
)
_SIDED = re.compile(r"d ?(?:[%f]|[0-9]++(?! ?d))")
_POOLED = re.compile(r"[0-9] ?d|^ob")

# What to say about the text at which reading stopped.
_ADVICE = (
    (r"k ?[hl](?! ?[0-9])", "Say how many dice to keep, as in 4d6kh3."),
    (r"k ?[0-9]", "Sites read k in different ways: write kh1 to keep the highest, kl1 the lowest."),
    (r"[<>=≥≤]", "Sites read comparisons in different ways: to count 4s and up, write 5D Ob3."),
    (r"ob(stacle)?$", "Give the Ob a number, as in 5D Ob3."),
    (r"ob", "An Ob belongs to a Torchbearer pool, as in 5D Ob3; Torg has torg 14 dn18."),
    (r"dn", "A difficulty belongs to a Torg action and has a number, as in torg 14 dn18."),
    (r"torg", "Give torg a skill value, as in torg 14 dn18."),
    (r"[+-]$", "Something must follow the sign."),
)


class Word(NamedTuple):
    form: str
    number: int

    def __str__(self) -> str:
        return self.form.format(self.number)


def parse(text: str) -> Notation:
    """The notation in `text`, with what follows a `#` as its label."""
    text = " ".join(text.split())
    if len(text) > MAX_LENGTH:
        raise Refusal(f"A roll may be at most {MAX_LENGTH} characters long.")
    typed, _, label = text.partition("#")
    notation = _read(" ".join(typed.translate(_TIDY).lower().split()).removesuffix(".").rstrip())
    return replace(notation, label=label.strip()) if label else notation


@lru_cache(maxsize=2048)
def _read(text: str) -> Notation:
    if not text:
        raise Refusal(f"There is nothing to roll. Write something like {EXAMPLES}.")
    notation: Notation
    if "torg" in text:
        notation = _action(text)
    elif _POOLED.search(text) and not _SIDED.search(text):
        notation = _pool(text)
    else:
        notation = _sum(text)
    if len(notation.canonical) > MAX_LENGTH:  # what the log stores must be readable again
        raise Refusal(
            f"Written in full ({notation.canonical[:12]}…), this roll passes {MAX_LENGTH} "
            "characters, which is the most that one may have."
        )
    return notation


def _check_dice(count: int) -> None:
    if count > MAX_DICE:
        raise Refusal(f"A roll may have at most {MAX_DICE} dice, and this has {count}.")


def _number(digits: str) -> int:
    if int(digits) > MAX_NUMBER:
        raise Refusal(f"Numbers go up to {MAX_NUMBER}, so {digits} is too large.")
    return int(digits)


def _unreadable(rest: str, otherwise: str) -> Refusal:
    rest = rest.strip()
    advice = next((advice for start, advice in _ADVICE if re.match(start, rest)), otherwise)
    return Refusal(f"Cannot read “{rest}”. {advice}")


def _words(text: str, patterns: Mapping[str, re.Pattern[str]], advice: str) -> list[Word]:
    words, at = [], 0
    while at < len(text):
        for form, pattern in patterns.items():
            if match := pattern.match(text, at):
                words.append(Word(form, _number(match[1]) if pattern.groups else 0))
                at = match.end()
                break
        else:
            raise _unreadable(text[at:], f"{advice} A label goes after a #.")
    return words


def _numbers(words: list[Word], form: str) -> list[int]:
    return [word.number for word in words if word.form == form]


def _only(words: list[Word], form: str, what: str) -> int | None:
    numbers = _numbers(words, form)
    if len(numbers) > 1:
        raise Refusal(f"A roll has only one {what}.")
    return numbers[0] if numbers else None


def _pool(text: str) -> pool.Pool:
    advice = "A pool is made of words like 5D, +1D, -1s, Ob3, deeper, ofcourse and reroll6."
    words = _words(text, _POOL_WORDS, advice)
    base = _only(words, "{}D", "pool; add more dice with a sign, as in 5D +1D")
    if base is None:
        raise Refusal("Say how many dice are in the pool, as in 5D Ob3.")
    size = max(0, base + sum(_numbers(words, "+{}D")) - sum(_numbers(words, "-{}D")))
    _check_dice(size)
    steps = [word.form for word in words if word.form in pool.STEPS]
    if steps != [step for step in pool.STEPS if step in steps]:
        raise Refusal("Steps come at most once each, in the order deeper, ofcourse, reroll6.")
    return pool.Pool(
        canonical=" ".join(map(str, words)),
        steps=tuple(steps),
        size=size,
        ob=_only(words, "Ob{}", "Ob"),
        bonus=sum(_numbers(words, "+{}s")),
        penalty=sum(_numbers(words, "-{}s")),
    )


def _action(text: str) -> action.Action:
    known = ", ".join((*action.FLAGS, *action.STEPS))
    words = _words(text, _ACTION_WORDS, f"A Torg action takes +3, -2, dn18, {known}.")
    value = _only(words, "torg {}", "skill value")
    assert value is not None, "text that holds “torg” is read only with a value"
    counts = Counter(word.form for word in words)
    for form, most in (dict.fromkeys(action.FLAGS, 1) | action.MOST_OF_STEP).items():
        if counts[form] > most:
            times = "only once" if most == 1 else f"at most {most} times"
            raise Refusal(f"“{form}” may come {times} in a roll.")
    return action.Action(
        canonical=" ".join(map(str, words)),
        steps=tuple(word.form for word in words if word.form in action.STEPS),
        value=value,
        modifiers=tuple(int(str(word)) for word in words if word.form in ("+{}", "-{}")),
        difficulty=_only(words, "dn{}", "difficulty"),
        flags=frozenset(counts).intersection(action.FLAGS),
    )


def _sum(text: str) -> Sum:
    terms: list[Term] = []
    at = 0
    while at < len(text):
        match = _TERM.match(text, at)
        if not match:
            raise _unreadable(text[at:], f"A roll looks like {EXAMPLES}. A label goes after a #.")
        if match["sign"] and not terms:
            raise _unreadable(text, "A roll cannot start with a sign: signs go between its terms.")
        if terms and not match["sign"]:
            raise _unreadable(text[at:], "A + or - goes between each two terms, as in 2d6+1.")
        terms.append(_term(match))
        at = match.end()
    if not any(term.sides for term in terms):
        raise Refusal(f"“{text}” has no dice in it. Write something like {EXAMPLES}.")
    _check_dice(sum(term.count for term in terms if term.sides))
    canonical = "".join(f"{'+' if term.sign > 0 else '-'}{term}" for term in terms)
    return Sum(canonical=canonical.removeprefix("+"), terms=tuple(terms))


def _term(match: re.Match[str]) -> Term:
    sign = -1 if match["sign"] == "-" else 1
    if match["number"]:
        return Term(sign, _number(match["number"]))
    term = Term(
        sign,
        count=_number(match["count"] or "1"),
        sides={"%": 100, "f": 3}.get(match["sides"]) or _number(match["sides"]),
        fudge=match["sides"] == "f",
        explodes=bool(match["explodes"]),
        keep=_number(match["keep"] or "0"),
        lowest=match["end"] == "l",
    )
    if not term.count:
        raise Refusal("A term needs at least one die.")
    if not 1 <= term.sides <= MAX_SIDES:
        raise Refusal(f"A die has from 1 to {MAX_SIDES} sides, not {term.sides}.")
    if term.explodes and (term.fudge or term.sides < 2):
        raise Refusal("Only a numbered die with 2 or more sides can explode. Leave out the !.")
    if term.explodes and match["keep"]:
        raise Refusal("Dice can explode (!) or be kept (kh, kl), but not both.")
    if match["keep"] and not 1 <= term.keep <= term.count:
        raise Refusal(f"Cannot keep {term.keep} of {term.count} dice.")
    return term
