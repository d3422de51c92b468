"""What is stored of one character's test. It copies what it needs, since the design may change."""

from __future__ import annotations

from typing import Literal

from games.core import Onlooker, Procedure, Rolled, Secret
from games.custom import bands
from games.custom.design import NO_OUTCOMES, Band, Design, Mechanics, Outcomes
from games.custom.sheet_rolls import SheetRoll
from games.frozen import Frozen
from games.references import Who
from games.results import Mood

UNNAMED = "A secret roll"
Edge = Literal[-1, 0, 1]  # disadvantage, neither, or advantage


class Terms(Frozen):
    """What is to be rolled, and how it will be read."""

    roll: SheetRoll
    outcomes: Outcomes | None = None
    mechanics: Mechanics = Mechanics()
    unnamed: bool = False  # even the roll's name is a secret
    stakes: str = ""
    target: int | None = None
    hidden: bool = False  # the target is the GM's secret
    modifier: int = 0  # this and the edge are the GM's
    edge: Edge = 0
    held: bool = False  # it waits for a ruling whatever the band

    @property
    def is_a_test(self) -> bool:
        """Not a mere amount, such as damage, which no condition or helper changes."""
        return self.roll.outcomes != NO_OUTCOMES

    @property
    def by_margin(self) -> bool:
        return self.outcomes is not None and self.outcomes.by == "margin"


class Picks(Frozen):
    """What the roller adds."""

    modifier: int = 0
    reason: str = ""  # for the modifier
    edge: Edge = 0
    boosts: dict[str, int] = {}  # how many, by the track's key


class Boxes(Frozen):
    """A track moved away from its start, or with fewer than none towards it."""

    track: str
    boxes: int
    session: int
    secret: bool = False


class Throw(Frozen):
    rolled: Rolled | None = None  # none for an empty pool that rolls nothing
    total: int
    target: int | None = None
    under: bool = False
    hidden: bool = False  # the target
    sealed: bool = False  # to its player and the GMs
    aids: tuple[str, ...] = ()
    open_aids: tuple[str, ...] = ()  # those that the table knows of even if it is sealed
    spent: tuple[Boxes, ...] = ()

    @property
    def margin(self) -> int | None:
        if self.target is None:
            return None
        return self.target - self.total if self.under else self.total - self.target


class Ruling(Frozen):
    twist: str = ""
    condition: str = ""  # its key
    condition_name: str = ""
    marked: Boxes | None = None


class Trial(Procedure):
    """A call of several characters is a test for each, so that one's roll leaves the rest fresh."""

    who: Who
    terms: Terms
    npc: bool = False
    # By the GM, by the player at once, or by the player who first asks for help.
    begun: Literal["called", "rolled", "asked"] = "called"
    called: tuple[Who, ...] = ()  # all in its call, whose tests are numbered in this order
    helpers: tuple[Who, ...] = ()
    meant: Picks = Picks()  # chosen before asking for help
    throw: Throw | None = None
    ruling: Ruling | None = None
    voided: tuple[int, ...] = ()  # the entries of its earlier throws

    @property
    def secret(self) -> Secret:
        return Secret(frozenset() if self.npc else frozenset([self.who]))

    def is_open_to(self, onlooker: Onlooker) -> bool:
        return onlooker.gm or self.who in onlooker.characters

    def is_unnamed(self, design: Design) -> bool:
        """Until the dice fall, hiding a field still hides its roll."""
        hidden = self.throw is None and not design.secret_keys.isdisjoint(self.terms.roll.keys)
        return self.terms.unnamed or hidden

    def label(self, design: Design, onlooker: Onlooker | None = None) -> str:
        """The roll's name for this onlooker, or for the whole table."""
        known = (onlooker and self.is_open_to(onlooker)) or not self.is_unnamed(design)
        return self.terms.roll.name if known else UNNAMED

    @property
    def band(self) -> Band | None:
        if self.throw is None or self.terms.outcomes is None:
            return None
        number = self.throw.margin if self.terms.by_margin else self.throw.total
        return None if number is None else bands.band_of(self.terms.outcomes, number)

    @property
    def lacks_target(self) -> bool:
        return self.terms.by_margin and self.throw is not None and self.throw.target is None

    @property
    def needs_ruling(self) -> bool:
        if self.terms.held:
            return True
        if self.npc or self.terms.outcomes is None:
            return False
        return self.band is None or self.band.mood is not Mood.GOOD
