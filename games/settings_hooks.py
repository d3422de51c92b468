"""For a game whose sheets follow a campaign's settings. It is part of `core.Game`, and optional."""

from collections.abc import Mapping
from typing import Any, Self

from games.designing import Designer


class SettingsHooks:
    def under(self, rules: Mapping[str, Any]) -> Self:
        """The game as one campaign plays it, given its stored settings.

        The site asks every other hook of what this gives, so those with no table can see them too.
        """
        return self

    @property
    def designer(self) -> Designer | None:
        """For a game whose GM designs the sheet. Its pages then replace the rules page."""
        return None
