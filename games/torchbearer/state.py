"""What is kept for a party and a campaign, and the table as this game sees it."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Any

from pydantic import PositiveInt

from games import core
from games.core import Frozen, Stored
from games.fields import Option
from games.references import Known, Who, on_import
from games.torchbearer import remembered
from games.torchbearer.conditions import Condition
from games.torchbearer.inventory import Item
from games.torchbearer.light_sources import SourceName
from games.torchbearer.sheet import Sheet

ALWAYS_HELP, NEVER_SPEND = "help", "stand"
ORDERS = (
    Option(ALWAYS_HELP, "I help whenever I can"),
    Option(NEVER_SPEND, "I keep my rolls as they fall, and spend nothing afterwards"),
)


class Phase(StrEnum):
    ADVENTURE = "adventure"
    CAMP = "camp"
    TOWN = "town"


class Light(Frozen):
    kind: SourceName
    bearer: Who | None = None
    left: int  # turns, this one included; it runs below 0, so that a turn can be taken back
    ruled: int = 0  # the turns that the GM last gave it
    number: int = 0  # its place among all that the party has lit


class Toll(Frozen):
    """What the Grind did to one character, kept so that the turn can be taken back."""

    turn: int
    character: Who
    condition: Condition
    was_fresh: bool = False


class Deed(Frozen):
    """One call of a rule, and what it found. See deeds.py."""

    kind: str
    args: tuple[Any, ...]
    saw: dict[str, Any]


def _check_deeds(deeds: dict[str, Deed], known: Known) -> None:
    remembered.check_deeds(deeds, known, Party)


class Party(Stored):
    phase: Phase = Phase.ADVENTURE
    stint: int = 0  # counts changes of phase, so that a late refund can tell that one has ended
    turn: PositiveInt = 1  # the one being played
    lights: tuple[Light, ...] = ()
    tolls: tuple[Toll, ...] = ()
    dying: tuple[Who, ...] = ()
    lights_lit: int = 0
    deeds: Annotated[dict[str, Deed], on_import(_check_deeds)] = {}
    pile: tuple[Item, ...] = ()  # loot, and what has been dropped
    wielded: dict[str, str] = {}  # the weapon that each last used in a conflict, by their id
    # The GM's latest, by test. See last_call.py.
    calls: Annotated[dict[str, dict[str, list[str]]], on_import(remembered.check_calls)] = {}


class Shared(Stored):
    """Parties share nothing in this game."""


class Settings(Stored):
    by_the_book: bool = False  # the two versus uses of a trait against yourself earn 2 checks
    keep_guessing: bool = False  # a test at a hidden Ob waits for the GM, pass or fail


Table = core.Table[Sheet, Party, Shared, Settings]
Character = core.Character[Sheet]


def living(table: Table) -> list[Character]:
    return [who for who in table.players if not who.sheet.has(Condition.DEAD)]


def survivors(table: Table) -> list[Character]:
    """The living of the whole party, whether or not they can read this scene."""
    return [who for who in table.company if not who.sheet.has(Condition.DEAD)]


def cannot_act(who: Character) -> str:
    if who.sheet.has(Condition.DEAD):
        return f"{who.name} is dead."
    return "" if who.present else f"{who.name} is not in this scene."


def has_left(who: Character) -> bool:
    """Retired, or gone to another party."""
    return not (who.present or who.aside)


def named(characters: Iterable[Character]) -> list[Option]:
    return [Option(str(who.id), who.name) for who in characters]
