"""The kinds of card, and where each card of a campaign's deck is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import field_validator

from games.core import Frozen, Stored
from games.fields import Option
from games.references import Who
from games.torg.skills import ATTRIBUTES

BOOST = 3


@dataclass(frozen=True, slots=True)
class Kind:
    count: int
    effect: str
    boosts: tuple[str, ...] = ()  # the attributes whose actions it adds to


KINDS = {
    "Adrenalin": Kind(16, "+3 to a Dexterity, Strength or Toughness action", ATTRIBUTES[:3]),
    "Willpower": Kind(16, "+3 to a Perception or Mind action", ATTRIBUTES[3:5]),
    "Presence": Kind(16, "+3 to a Charisma or Spirit action", ATTRIBUTES[5:]),
    "Action": Kind(8, "+3 to any action", ATTRIBUTES),
    "Supporter": Kind(5, "+3 to an ally’s action"),
    "Coup de Grace": Kind(5, "+3 to damage"),
    "Hero": Kind(10, "an extra possibility"),
    "Drama": Kind(13, "an extra possibility"),
    "Second Chance": Kind(5, "try a failed action again"),
    "Opponent Fails": Kind(4, "cancel a hostile action"),
    "Haste": Kind(10, "an extra action this round"),
    "Master Plan": Kind(6, "take the card just discarded"),
    "Leadership": Kind(5, "give two cards to allies’ pools, and refill"),
    "Rally": Kind(3, "everyone may discard and refill"),
    "Seize Initiative": Kind(4, "keep this round’s card, or flip another"),
    "Alertness": Kind(4, "notice a clue"),
    "Connection": Kind(4, "know someone here"),
    "Idea": Kind(4, "get a hint"),
    "Glory": Kind(4, "an award, after a die total of 60 or more"),
    "Monologue": Kind(1, "hold the stage; the GM rules"),
    "Escape": Kind(1, "get the party away; the GM rules"),
    "Campaign": Kind(1, "bring in the wider story; the GM rules"),
    "Subplot": Kind(11, "a story of your own, which stays on the table"),
}
POSSIBILITY_CARDS = ("Hero", "Drama")


class Card(Frozen):
    name: str
    serial: int  # which copy of its kind
    shuffle: int = 0  # the one that it was drawn from
    shown: bool = False
    story: str = ""  # what a Subplot on the table is about

    @property
    def key(self) -> tuple[str, int]:
        return self.name, self.serial

    @property
    def tag(self) -> str:
        """Its key, where that has to be text."""
        return f"{self.name} #{self.serial}"

    @property
    def effect(self) -> str:
        return KINDS[self.name].effect if self.name in KINDS else "the GM rules"


Cards = tuple[Card, ...]


class Glory(Frozen):
    """A Glory card that has been played."""

    who: Who
    card: Card
    beat: int
    actions: tuple[int, ...]  # those whose die totals allowed it, of which one is enough
    award: int | None = None  # until the GM grants it
    gainers: tuple[Who, ...] = ()


class Deck(Stored):
    """Hands are secret even from the GM, so no page may show this whole."""

    recipe: dict[str, int] = {name: kind.count for name, kind in KINDS.items()}
    shuffles: int = 0
    pile: Cards = ()
    discards: Cards = ()
    flipped: Cards = ()
    hands: dict[Who, Cards] = {}
    pools: dict[Who, Cards] = {}
    pleas: dict[Who, Cards] = {}  # played to the GM, who has yet to rule
    subplots: dict[Who, Cards] = {}
    earned: dict[int, Card] = {}  # what was drawn for each approved action of the scene
    glories: dict[int, Glory] = {}  # by the procedure that each was played in
    draws: dict[int, int] = {}  # for each entry of the log, the last shuffle that it drew from
    unsealed: int = 0  # the draws of this shuffle and of all before it are public

    @field_validator("recipe")
    @classmethod
    def _in_order(cls, recipe: dict[str, int]) -> dict[str, int]:
        """A database may not keep the order of an object's keys."""
        names = [*(name for name in KINDS if name in recipe), *sorted(recipe.keys() - KINDS.keys())]
        return {name: recipe[name] for name in names}

    def hand(self, who: int) -> Cards:
        return self.hands.get(who, ())

    def pool(self, who: int) -> Cards:
        return self.pools.get(who, ())

    @property
    def held(self) -> list[Card]:
        """The cards that a shuffle leaves where they are."""
        zones = (self.hands, self.pools, self.pleas, self.subplots)
        return [card for zone in zones for cards in zone.values() for card in cards]


def by_value(cards: Iterable[Card]) -> dict[str, Card]:
    """Cards under the values that a form gives them: a name, numbered if it comes again."""
    found: dict[str, Card] = {}
    for card in cards:
        value, nth = card.name, 1
        while value in found:
            nth += 1
            value = f"{card.name} {nth}"
        found[value] = card
    return found


def options(cards: Iterable[Card]) -> list[Option]:
    return [Option(value, f"{card.name}: {card.effect}") for value, card in by_value(cards).items()]


def picked(cards: Iterable[Card], values: Sequence[str]) -> list[Card]:
    known = by_value(cards)
    return [known[value] for value in values]
