"""What a move says, and to whom. Games import these from `core`."""

from dataclasses import dataclass

from games.results import Role


@dataclass(frozen=True, slots=True)
class Secret:
    """Who is told: the players of these characters, and the GMs unless `gm` is off."""

    characters: frozenset[int] = frozenset()
    gm: bool = True


@dataclass(frozen=True, slots=True)
class Line:
    """One plain-text sentence of mechanics for the thread. Any further lines are folded away."""

    text: str
    secret: Secret | None = None
    about: frozenset[int] = frozenset()  # the characters whom it names
    role: Role = Role.NEWS


@dataclass(frozen=True, slots=True)
class Onlooker:
    """Whom a card or a status line is drawn for."""

    gm: bool = False
    characters: frozenset[int] = frozenset()  # whose secrets they hold; none in a GM's view-as
