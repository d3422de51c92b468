"""The roles of lines that were stored without one, as release 0.1 worded them."""

from functools import lru_cache

from games.core import AnyGame
from games.results import Role, role_by_wording

UNDONE = "Undone: "
_SITE = {
    Role.CLOSING: [r"Session \d+ begins\."],
    Role.STEP: [
        r"The deadline passed: .*",
        r"Session \d+ is closed\.",
        r".+’s sheet was edited: .*",
        r"Entry \d+( \(void\))?: .*",
    ],
}


def when_undone(role: Role) -> Role:
    """Taking back what was folded is folded too."""
    return Role.STEP if role in (Role.STEP, Role.VERDICT) else Role.NEWS


@lru_cache(maxsize=2048)
def role_of(game: AnyGame, text: str) -> Role:
    if text.startswith(UNDONE):
        return when_undone(role_of(game, text.removeprefix(UNDONE)))
    role = role_by_wording(text, _SITE)
    return role_by_wording(text, game.old_wordings) if role is Role.NEWS else role
