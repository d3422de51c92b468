"""The roll builder's plain questions, answered from a notation and made into one.

They are about a sum's first dice, its modifier and its target. Whatever else was typed is kept.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from games.dice.action import Action
from games.dice.pool import Pool
from games.dice.roll import Notation
from games.dice.sums import Sum, Term, written
from games.refusal import Refusal

Answers = dict[str, str]
POOL, TORG, FUDGE = "pool", "torg", "F"
_BLANK = dict.fromkeys(
    ("die", "count", "plus", "use", "number", "again", "times", "aim", "target"), ""
)
_REROLLS = {"": (), "!": (), "1": (1,), "1,2": (1, 2)}
_KEEPS = {"adv": "kh", "dis": "kl"}
_OWN_WORDS = re.compile(r"[+-]?[0-9]+D|Ob[0-9]+|torg|[+-]?[0-9]+|dn[0-9]+")


def answers_for(notation: Notation) -> Answers:
    found: Mapping[str, object] = {}
    if isinstance(notation, Pool):
        found = {"die": POOL, "count": notation.size, "target": notation.ob}
    elif isinstance(notation, Action):
        found = {"die": TORG, "count": notation.value, "target": notation.difficulty}
        found |= {"plus": sum(notation.modifiers) or None}
    elif isinstance(notation, Sum):
        found = _of_sum(notation)
    return _BLANK | {key: str(value) for key, value in found.items() if value is not None}


def _of_sum(notation: Sum) -> dict[str, object]:
    term = _first_dice(notation)
    count, end, use, number = term.count, "l" if term.lowest else "h", "", None
    if (term.count, term.sides, term.keep) == (2, 20, 1):
        count, use = 1, "dis" if term.lowest else "adv"
    elif term.keep or term.drop:
        use, number = f"{'k' if term.keep else 'd'}{end}", term.keep or term.drop
    elif term.counts:
        use, number = ("cs<=", term.at_most) if term.at_least is None else ("cs>=", term.at_least)
    rerolls = next((key for key, faces in _REROLLS.items() if faces == term.rerolls), "typed")
    return {
        "die": FUDGE if term.fudge else term.sides,
        "count": count,
        "plus": sum(each.sign * each.count for each in notation.terms if not each.sides) or None,
        "use": use,
        "number": number,
        "again": "!" if term.explodes else rerolls,
        "times": term.times,
        "aim": None if notation.target is None else "under" if notation.under else "dc",
        "target": notation.target,
    }


def _first_dice(notation: Sum) -> Term:
    return next(term for term in notation.terms if term.sides)


def settled(sent: Mapping[str, str], changed: str) -> Answers:
    """The answers, with a likely number for each choice that was just made and needs one."""
    answers = {key: sent.get(key, "").strip() for key in _BLANK}
    if changed == "die" and answers["die"] in (POOL, TORG, FUDGE):
        usual, target = {POOL: ("4", "2"), TORG: ("12", "10"), FUDGE: ("4", "")}[answers["die"]]
        return _BLANK | {"die": answers["die"], "count": usual, "target": target}
    if answers["die"] in (POOL, TORG):
        return answers
    if changed == "die" and sent.get("was") in (POOL, TORG):
        return _BLANK | {"die": answers["die"], "count": "1"}
    if changed == "die" and sent.get("unchosen"):  # the game's own rule was for its own dice
        answers |= {"use": "", "number": ""}
    count, sides, use = _whole(answers["count"], 1), _sides(answers), answers["use"]
    if changed == "use":
        if use in ("kh", "kl", "dh", "dl"):
            answers["count"] = str(max(count, 2))
        likely = {
            "kh": 1,
            "kl": 1,
            "dh": 1,
            "dl": 1,
            "cs>=": sides * 2 // 3 + 1,
            "cs<=": sides // 2,
        }
        answers["number"] = str(likely.get(use, ""))
    if changed == "aim" and not (answers["aim"] and answers["target"]):
        kept = min(count, _whole(answers["number"], count)) if use in ("kh", "kl") else count
        middle = 1 if "cs" in use or answers["die"] == FUDGE else kept * (sides + 1) // 2
        answers["target"] = str(middle) if answers["aim"] else ""
    if changed == "target" and answers["target"]:
        answers["aim"] = answers["aim"] or "dc"
    return answers


def built(answers: Answers, before: Notation | None) -> str:
    """Text for `parse`, which says whether it may be rolled."""
    count, plus = _whole(answers["count"], 1), _whole(answers["plus"], 0, signed=True)
    target = _whole(answers["target"], 0) if answers["target"] else None
    if answers["die"] == POOL:
        words = [f"{count}D", "" if target is None else f"Ob{target}"]
        return _with_other_words(words, before if isinstance(before, Pool) else None)
    if answers["die"] == TORG:
        words = [
            f"torg {count}",
            f"{plus:+}" if plus else "",
            "" if target is None else f"dn{target}",
        ]
        return _with_other_words(words, before if isinstance(before, Action) else None)
    first, *others = (
        [term for term in before.terms if term.sides]
        if isinstance(before, Sum)
        else [Term(1, 1, 6)]
    )
    terms = [_dice(answers, count, first), *others, *([Term(1, plus)] if plus else [])]
    return written(terms, target if answers["aim"] else None, answers["aim"] == "under")


def _dice(answers: Answers, count: int, before: Term) -> Term:
    use, number = answers["use"], _whole(answers["number"], 1)
    if use in _KEEPS:  # one more die, and the worst of them goes
        use, number, count = _KEEPS[use], count, count + 1
    if not number and use in ("kh", "kl", "dh", "dl"):
        raise Refusal("Keep or drop at least one die.")
    return replace(
        before,
        count=count,
        sides=_sides(answers),
        fudge=answers["die"] == FUDGE,
        explodes=answers["again"] == "!",
        rerolls=_REROLLS.get(answers["again"], before.rerolls),
        keep=number if use in ("kh", "kl") else 0,
        drop=number if use in ("dh", "dl") else 0,
        lowest=use in ("kl", "dl"),
        at_least=number if use == "cs>=" else None,
        at_most=number if use == "cs<=" else None,
        times=_whole(answers["times"], 1) if answers["times"] else None,
    )


def _with_other_words(words: list[str], before: Notation | None) -> str:
    typed = before.canonical.split() if before else []
    return " ".join([*filter(None, words), *(w for w in typed if not _OWN_WORDS.fullmatch(w))])


def _sides(answers: Answers) -> int:
    return 3 if answers["die"] == FUDGE else max(1, _whole(answers["die"], 6))


def _whole(text: str, blank: int, *, signed: bool = False) -> int:
    if not text:
        return blank
    if not re.fullmatch(r"[+-]?[0-9]{1,4}" if signed else r"\+?[0-9]{1,4}", text):
        least = "-9999" if signed else "0"
        raise Refusal(f"“{text[:20]}” is not a whole number from {least} to 9999.")
    return int(text)
