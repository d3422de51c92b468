"""The conditions: their order, their effects in words, and how each is recovered."""

from enum import StrEnum

from games.torchbearer.skills import HEALTH, WILL


class Condition(StrEnum):
    """In the order of recovery."""

    FRESH = "Fresh"
    HUNGRY = "Hungry and Thirsty"
    ANGRY = "Angry"
    AFRAID = "Afraid"
    EXHAUSTED = "Exhausted"
    INJURED = "Injured"
    SICK = "Sick"
    DEAD = "Dead"


HARDSHIPS = tuple(Condition)[1:-1]

GRIND = (
    Condition.HUNGRY,
    Condition.EXHAUSTED,
    Condition.ANGRY,
    Condition.SICK,
    Condition.INJURED,
    Condition.AFRAID,
    Condition.DEAD,
)

RECOVERY = {
    Condition.ANGRY: (WILL, 2),
    Condition.AFRAID: (WILL, 3),
    Condition.EXHAUSTED: (HEALTH, 3),
    Condition.INJURED: (HEALTH, 4),
    Condition.SICK: (WILL, 3),
}

EFFECTS = {
    Condition.FRESH: "+1D, except to Resources and Circles",
    Condition.HUNGRY: "−1 to the team’s disposition",
    Condition.ANGRY: "no wises or helpful traits",
    Condition.AFRAID: "no helping or Beginner’s Luck",
    Condition.EXHAUSTED: "−1 to the team’s disposition; an instinct is not free, and is +1 Ob",
    Condition.INJURED: "−1D to skills, Nature, Will and Health",
    Condition.SICK: "−1D to skills, Nature, Will and Health; no advancement",
    Condition.DEAD: "no tests or help",
}
