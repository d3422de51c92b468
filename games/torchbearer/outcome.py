"""Successes against an Ob, or against another side's."""

from typing import NamedTuple


class Outcome(NamedTuple):
    successes: int
    margin: int  # below 0 on a failure
    tied: bool = False

    @property
    def passed(self) -> bool:
        return self.margin >= 0 and not self.tied


class Score(NamedTuple):
    successes: int
    plus: int = 0
    minus: int = 0

    @property
    def net(self) -> int:
        return max(0, self.successes - self.minus)

    def against(self, target: int) -> int:
        """A penalty always bites; a bonus never rescues a failure."""
        return self.net + self.plus if self.net >= target else self.net


def judge(score: Score, obstacle: int) -> Outcome:
    total = score.against(obstacle)
    return Outcome(total, total - obstacle)


def judge_versus(mine: Score, theirs: Score) -> Outcome:
    total = mine.against(theirs.net)
    margin = total - theirs.against(mine.net)
    return Outcome(total, margin, tied=margin == 0)
