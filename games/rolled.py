"""How a move rolls, and what it keeps of a roll. Games import these from `core`."""

from collections.abc import Sequence
from typing import Any, Protocol, Self

from pydantic import ValidationInfo, model_validator

from games import references
from games.frozen import Frozen
from games.lines import Secret


class Rolled(Frozen):
    """A roll in the log. `faces` and `result` cover its whole chain of follow-ups."""

    entry: int
    index: int
    notation: str
    faces: tuple[int, ...]
    result: dict[str, Any]

    @model_validator(mode="after")
    def _in_the_log(self, info: ValidationInfo) -> Self:
        return references.checked(self, info, references.is_roll)


class Dice(Protocol):
    """One submission's dice: one entry of the log, so one audience. Refuse before rolling."""

    def roll(
        self,
        notation: str,
        *,
        label: str,
        working: str = "",
        lenders: Sequence[str] = (),
        continues: Rolled | None = None,
        secret: Secret | None = None,
    ) -> Rolled:
        """Draw and score.

        `working` says where the numbers came from, `lenders` names the ally behind each of the
        pool's last dice, and a follow-up's notation is its parent's plus the new steps.
        """
        ...
