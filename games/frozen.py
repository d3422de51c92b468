"""The base of all that a game stores."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """State that is stored as JSON. Dicts undo key by key; sequences only as a whole."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Stored(Frozen):
    """The top of a stored value. A later layout raises `version` and upgrades in a validator."""

    version: int = 1
