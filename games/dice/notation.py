"""Reads notation as people type it. Text is understood whole or refused whole."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from games.dice import action, pool
from games.dice.roll import Notation
from games.dice.sum_reading import read_sum
from games.dice.typed import EXAMPLES, check_dice, number, tidy, unreadable
from games.refusal import Refusal

MAX_LENGTH = 200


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
# A d with sides after it. In “+1D 5D” that number is the pool, and in “4d6dl1” it is not.
_SIDED = re.compile(r"d ?(?:[%f]|[0-9]++(?! ?d(?:$|[ +-]|o[bf]|deeper|re-?roll)))")
_REPEATED = re.compile(r"([0-9]{1,2}) ?[#x] ?([0-9]* ?d ?[0-9%f].*)")
_POOLED = re.compile(r"[0-9] ?d(?![chln]|is)|^ob")

# What to say about the text at which reading stopped.
_TARGET = r"[<>=]|dc|under|vs"
_POOL_ADVICE = (
    (r"ob(stacle)?$", "Give the Ob a number, as in 5D Ob3."),
    (
        rf"{_TARGET}|cs|dn",
        "A pool counts each 4, 5 or 6 against an Ob, as in 5D Ob3. "
        "Other dice need their sides, as in 6d10cs>=8 or 2d6 dc7.",
    ),
    (r"k ?[hl0-9]|d[hl]", "A pool keeps all its dice. Other dice need their sides, as in 4d6kh3."),
    (r"!", "In a pool, write reroll6 for each 6 to add a die, as in 5D Ob3 reroll6."),
    (r"ro? ?[0-9]", "A pool re-rolls with deeper, ofcourse or reroll6, as in 5D Ob3 deeper."),
    (r"adv|dis", "A pool gains or loses dice instead, as in 5D +1D or 5D -1D."),
    (r"[+-]$", "Something must follow the sign."),
)
_ACTION_ADVICE = (
    (r"ob", "An Ob belongs to a Torchbearer pool, as in 5D Ob3; Torg has torg 14 dn18."),
    (rf"{_TARGET}|dn", "A Torg action’s difficulty is dn and a number, as in torg 14 dn18."),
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
    if repeated := _REPEATED.fullmatch(tidy(text)):
        times, once = repeated.groups()
        raise Refusal(f"A roll is made once. For {times} of them, write {once} in {times} tags.")
    typed, *labels = re.split("[#＃]", text, maxsplit=1)
    label = "".join(labels).strip()
    notation = _read(tidy(typed), label)
    return replace(notation, label=label) if label else notation


@lru_cache(maxsize=2048)
def _read(text: str, label: str) -> Notation:
    if not text:
        raise Refusal(f"There is nothing to roll. Write something like {EXAMPLES}.")
    notation: Notation
    if "torg" in text:
        notation = _action(text)
    elif _POOLED.search(text) and not _SIDED.search(text):
        notation = _pool(text)
    else:
        notation = read_sum(text, label)
    if len(notation.canonical) > MAX_LENGTH:  # what the log stores must be readable again
        raise Refusal(
            f"Written in full ({notation.canonical[:12]}…), this roll passes {MAX_LENGTH} "
            "characters, which is the most that one may have."
        )
    return notation


def _words(
    text: str,
    patterns: Mapping[str, re.Pattern[str]],
    advice: Sequence[tuple[str, str]],
    otherwise: str,
) -> list[Word]:
    words, at = [], 0
    while at < len(text):
        for form, pattern in patterns.items():
            if match := pattern.match(text, at):
                words.append(Word(form, number(match[1]) if pattern.groups else 0))
                at = match.end()
                break
        else:
            rest = text[at:].strip()
            fitting = (words for start, words in advice if re.match(start, rest))
            raise unreadable(rest, next(fitting, f"{otherwise} A label goes after a #."))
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
    words = _words(text, _POOL_WORDS, _POOL_ADVICE, advice)
    base = _only(words, "{}D", "pool; add more dice with a sign, as in 5D +1D")
    if base is None:
        raise Refusal("Say how many dice are in the pool, as in 5D Ob3.")
    size = max(0, base + sum(_numbers(words, "+{}D")) - sum(_numbers(words, "-{}D")))
    check_dice(size)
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
    words = _words(
        text, _ACTION_WORDS, _ACTION_ADVICE, f"A Torg action takes +3, -2, dn18, {known}."
    )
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
