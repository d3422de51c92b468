"""Roll tags, read but never rolled: the site draws the dice when the post is sent."""

from dataclasses import dataclass

from games import dice
from games.refusal import Refusal
from pbp.markup.limits import MAX_LABEL, MAX_ROLLS, refuse, shown
from pbp.markup.sections import Roll


@dataclass(frozen=True, slots=True)
class RollTag:
    notation: str
    label: str
    seats: frozenset[int] | None  # None is public


def read(roll: Roll, seats: frozenset[int] | None) -> RollTag:
    if roll.body is None or roll.tag.words.casefold() not in ("", "secret"):
        raise refuse(
            f"{shown(roll.typed)} is not a whole roll tag, so nothing was rolled. Write "
            "[roll]2d6[/roll], [roll=Label]2d6[/roll] or [roll secret]2d6[/roll]."
        )
    try:
        notation = dice.parse(roll.body.strip())
    except Refusal as refusal:
        raise refuse(f"{shown(roll.typed)} cannot be rolled. {refusal.message}") from refusal
    label = roll.tag.label or notation.label
    if len(label) > MAX_LABEL:
        raise refuse(f"A roll’s label can be {MAX_LABEL} characters; this is {len(label):,}.")
    return RollTag(notation.canonical, label, seats)


def check(rolls: list[RollTag]) -> None:
    if len(rolls) > MAX_ROLLS:
        raise refuse(f"A post can hold {MAX_ROLLS} rolls. Put the rest in another post.")
    if len({roll.seats for roll in rolls}) > 1:
        raise refuse(
            "The rolls in one post must all be seen by the same people. "
            "Put the secret rolls in a post of their own."
        )
