"""The odds of a roll, computed rather than sampled.

Open-ended dice have no last outcome, so sums stop where less than 1e-12 of the chance is left.
The stop at 300 dice lies further out still, and is ignored.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import comb, fsum
from types import MappingProxyType

from games.dice.action import FLOOR, Action
from games.dice.pool import Pool
from games.dice.roll import Notation, Roll, score_faces
from games.dice.sum_odds import chance_to_pass
from games.dice.sums import Sum
from games.refusal import Refusal

_TORG_REACH = 1000  # eight open-ended d20s add more than this less than once in 1e30 rolls

Chances = list[float]  # by number of successes


def odds(notation: Notation, faces: Sequence[int] = ()) -> float:
    """The chance to pass, given the faces of the first roll and of any steps already taken."""
    if isinstance(notation, Pool) and notation.ob is not None:
        spread = successes(notation, faces)
        passing = [chance for count, chance in spread.items() if count >= notation.ob]
        return 1.0 if len(passing) == len(spread) else min(1.0, fsum(passing))
    if isinstance(notation, Action) and notation.difficulty is not None:
        return _action_odds(notation, notation.difficulty, tuple(faces))
    if isinstance(notation, Sum) and notation.target is not None:
        if faces:  # a sum has no steps, so its faces settle it
            return float(score_faces(notation, faces).result["outcome"] == "pass")
        return chance_to_pass(notation)
    example = "5D Ob3" if isinstance(notation, Pool) else "torg 14 dn18"
    if isinstance(notation, Sum):
        example = "1d20+5 dc15 or 1d100 under45"
    raise Refusal(f"Odds need an Ob or a difficulty to pass, as in {example}.")


def successes(notation: Notation, faces: Sequence[int] = ()) -> Mapping[int, float]:
    """The chance of each number of successes, after `-s` and before `+s`."""
    if not isinstance(notation, Pool):
        raise Refusal("Only a pool, such as 5D, counts successes.")
    return _pool_successes(notation, tuple(faces))


def _so_far(notation: Notation, faces: tuple[int, ...]) -> tuple[Roll, tuple[str, ...]]:
    """The roll that these faces make, and the steps still to come."""
    for taken in range(len(notation.steps)):
        try:
            roll = score_faces(replace(notation, steps=notation.steps[:taken]), faces)
        except Refusal:
            continue
        return roll, notation.steps[taken:]
    return score_faces(notation, faces), ()


@lru_cache(maxsize=2048)
def _pool_successes(pool: Pool, faces: tuple[int, ...]) -> Mapping[int, float]:
    if faces:
        roll, steps = _so_far(pool, faces)
        held = sum("success" in die.marks for die in roll.dice)
        sixes = sum(die.face == 6 for die in roll.dice)
        wyrms = sum(die.marks == {"wyrm"} for die in roll.dice)
        tries = wyrms if "ofcourse" in steps else min(wyrms, int("deeper" in steps))
        fresh = _binomial(tries, 1 / 2)
    else:
        steps, held, sixes = pool.steps, 0, 0
        fresh = _unrolled(pool)
    if "reroll6" in steps:
        fresh = _with_sixes(fresh, sixes)
    spread: dict[int, float] = defaultdict(float)
    for count, chance in enumerate(fresh, held):
        if chance:
            spread[max(0, count - pool.penalty)] += chance
    return MappingProxyType(dict(spread))


def _binomial(dice: int, each: float) -> Chances:
    return [comb(dice, k) * each**k * (1 - each) ** (dice - k) for k in range(dice + 1)]


def _unrolled(pool: Pool) -> Chances:
    """Successes once wyrms have been re-rolled, before any 6 adds a die."""
    if "ofcourse" in pool.steps:  # with or without `deeper`, each wyrm gets one more try
        return _binomial(pool.size, 3 / 4)
    if "deeper" in pool.steps:  # one more die, unless there is no wyrm to re-roll
        *rest, all_but_one, every = _binomial(pool.size + 1, 1 / 2)
        return [*rest, all_but_one + every]
    return _binomial(pool.size, 1 / 2)


def _one_more_die(before: Chances) -> Chances:
    """Add a die that fails on 1 to 3, succeeds on 4 or 5, and on a 6 succeeds and goes again."""
    after = [before[0] / 2]
    for count in range(1, len(before)):
        after.append(before[count] / 2 + before[count - 1] / 3 + after[-1] / 6)
    return after


def _with_sixes(fresh: Chances, sixes: int) -> Chances:
    """Let the known sixes add their dice, and so each fresh success, a third of which are 6s."""
    total = [0.0] * (2 * (len(fresh) + sixes) + 20)
    for chance in reversed(fresh):  # Horner's rule, one success at a time
        mixed = zip(total[:-1], _one_more_die(total), strict=False)
        total = [chance, *((2 * plain + six) / 3 for plain, six in mixed)]
    for _ in range(sixes):
        total = _one_more_die(total)
    return total


@lru_cache(maxsize=2048)
def _action_odds(action: Action, difficulty: int, faces: tuple[int, ...]) -> float:
    held, stymied, steps = 0, "stymied" in action.flags, ("", *action.steps)
    if faces:
        roll, steps = _so_far(action, faces)
        held = roll.result["die"]
        stymied = stymied and not any(face in action.rolls_again_on for face in faces)
    needed = bisect_left(range(held + _TORG_REACH), difficulty, key=action.total)
    short = {(held, stymied): 1.0} if held < needed else {}
    reached = 0.0
    for step in steps:
        short, more = _action_step(action, step, short, needed)
        reached += more
    return min(1.0, reached) if short else 1.0


def _action_step(
    action: Action, step: str, before: Mapping[tuple[int, bool], float], needed: int
) -> tuple[dict[tuple[int, bool], float], float]:
    """One open-ended die: the chance of each (total, stymied) still short, and of getting there."""
    again, least = action.rolls_again_on, FLOOR if action.floors(step) else 1
    short: dict[tuple[int, bool], float] = defaultdict(float)
    rolling: dict[int, float] = defaultdict(float)
    reached = 0.0

    def throw(total: int, stymied: bool, chance: float, least: int) -> None:
        nonlocal reached
        for face in range(1, 21):
            now = total + max(face, least)
            if now >= needed:
                reached += chance / 20
            elif face in again and not stymied:
                rolling[now] += chance / 20
            else:
                short[now, stymied and face not in again] += chance / 20

    for (total, stymied), chance in before.items():
        throw(total, stymied, chance, least)
    for total in range(needed):
        if total in rolling:
            throw(total, False, rolling[total], 1)
    return short, reached
