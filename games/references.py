"""Marks the ids and names in stored state that the rules look up, so that an import can check them.

What play stored is trusted, so these checks run only in `check`.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ValidationInfo

from games import dice
from games.refusal import Refusal


@dataclass(frozen=True)
class Known:
    characters: Collection[int]  # all that the campaign has ever had
    rolls: Mapping[int, int]  # how many each entry of its log holds


T = TypeVar("T")
Test = Callable[[Any, Known], object]  # raises a ValueError that says what is wrong


def check(kind: type[BaseModel], state: object, known: Known) -> None:
    """Raises a ValidationError, which says where."""
    kind.model_validate(state, context=known)


def need(condition: object, flaw: str) -> None:
    if not condition:
        raise ValueError(flaw)


def checked(value: T, info: ValidationInfo, test: Test) -> T:
    if info.context is not None:
        test(value, info.context)
    return value


def on_import(test: Test) -> AfterValidator:
    """For `Annotated`."""
    return AfterValidator(lambda value, info: checked(value, info, test))


def one_of(*names: object) -> AfterValidator:
    return on_import(lambda name, _: need(name in names, f"{name!r} is unknown"))


def has_keys(*names: str) -> AfterValidator:
    return on_import(lambda found, _: need(found.keys() == {*names}, f"it must have {names}"))


def is_character(number: int | str, known: Known) -> None:
    need(int(number) in known.characters, f"there is no character {number}")


def is_roll(rolled: Any, known: Known) -> None:
    """A `core.Rolled`, whose result the rules read by its keys."""
    need(0 <= rolled.index < known.rolls.get(rolled.entry, 0), "the log has no such roll")
    try:
        scored = dice.score_faces(dice.parse(rolled.notation), rolled.faces).result
    except Refusal as refusal:
        raise ValueError(refusal.message) from None
    need(scored.items() <= rolled.result.items(), "its result is not that of its dice")


Who = Annotated[int, on_import(is_character)]  # a character's id
