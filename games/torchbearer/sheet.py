"""A character's sheet."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, field_validator

from games.core import Frozen, Stored
from games.references import one_of
from games.torchbearer.conditions import Condition
from games.torchbearer.inventory import PACKS, Item
from games.torchbearer.skills import ABILITIES, BASES, CIRCLES, HEALTH, NATURE, RESOURCES, WILL
from games.torchbearer.weapons import Weapon

MOST_WISES = 4


class Rating(Frozen):
    """An ability or a skill, with its marks. A skill at 0 is being learned."""

    value: NonNegativeInt = 0
    passes: NonNegativeInt = 0
    fails: NonNegativeInt = 0
    attempts: NonNegativeInt = 0  # with Beginner's Luck
    base: str = ""  # what a custom skill falls back on


class Trait(Frozen):
    name: str
    level: int = Field(default=1, ge=1, le=3)
    used_for: int = Field(default=0, ge=0, le=2)
    used_against: int = Field(default=0, ge=0, le=1)

    @property
    def spent(self) -> bool:
        """It has helped as often as it can this session. Level 3 never runs out."""
        return self.level < 3 and self.used_for >= self.level


class Spell(Frozen):
    """Or an invocation."""

    name: str
    skill: str
    notes: str = ""


class Charge(Frozen):
    """A line of the bill in town."""

    what: str
    cost: NonNegativeInt

    @property
    def described(self) -> str:
        return f"{self.what} {self.cost}"


def rated(values: dict[str, int]) -> dict[str, Rating]:
    return {name: Rating(value=value) for name, value in values.items()}


class Sheet(Stored):
    stock: str = ""
    calling: str = ""  # the class
    level: int = 1
    belief: str = ""
    goal: str = ""
    instinct: str = ""
    ratings: dict[str, Rating] = rated({WILL: 4, HEALTH: 4, NATURE: 4, RESOURCES: 0, CIRCLES: 1})
    taxed: NonNegativeInt = 0  # how far current Nature is below its maximum
    descriptors: str = ""
    might: NonNegativeInt = 3
    traits: tuple[Trait, ...] = ()
    wises: tuple[str, ...] = Field(default=(), max_length=MOST_WISES)
    fate: NonNegativeInt = 0
    persona: NonNegativeInt = 0
    spent_fate: NonNegativeInt = 0  # in all, which earns levels
    spent_persona: NonNegativeInt = 0
    benefits: dict[int, str] = {}  # by level
    spells: tuple[Spell, ...] = ()
    prepared: tuple[str, ...] = ()  # the spells' names
    rested: tuple[str, ...] = ()  # the keys of once-a-phase moves made in this camp or town
    prologue: NonNegativeInt = 0  # the last session whose prologue they told
    checks: NonNegativeInt = 0
    conditions: tuple[Condition, ...] = ()
    tried: tuple[Condition, ...] = ()  # recoveries attempted in this camp or town phase
    pack: Annotated[str, one_of(*PACKS)] = ""
    items: tuple[Item, ...] = ()
    bill: tuple[Charge, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    dispositions: dict[str, int] = {}  # an NPC's own, by the kind of conflict
    notes: str = ""

    @field_validator("prepared", "rested")
    @classmethod
    def _in_one_order(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted(set(names)))

    def rating(self, name: str) -> Rating:
        return self.ratings.get(name) or Rating()

    def dice(self, name: str) -> int:
        return self.nature if name == NATURE else self.rating(name).value

    @property
    def nature(self) -> int:
        return max(0, self.rating(NATURE).value - self.taxed)

    @property
    def skills(self) -> list[str]:
        return sorted(name for name in self.ratings if name not in ABILITIES)

    @property
    def carried(self) -> list[str]:
        return list(dict.fromkeys(item.name for item in self.items if item.count))

    @property
    def lifestyle(self) -> int:
        return sum(line.cost for line in self.bill)

    @property
    def has_free_instinct(self) -> bool:
        return bool(self.instinct) and not self.has(Condition.EXHAUSTED)

    def knows(self, name: str) -> bool:
        return name in ABILITIES or self.rating(name).value > 0

    def base(self, skill: str, otherwise: str = WILL) -> str:
        return BASES.get(skill) or self.rating(skill).base or otherwise

    def has(self, condition: Condition) -> bool:
        return condition in self.conditions

    def trait(self, name: str) -> Trait:
        return next(trait for trait in self.traits if trait.name == name)

    def with_rating(self, name: str, rating: Rating) -> Self:
        others = {key: value for key, value in self.ratings.items() if key != name}
        keep = name in ABILITIES or rating.value or rating.attempts
        return self.but(ratings={**others, name: rating} if keep else others)

    def spending(self, fate: int = 0, persona: int = 0) -> Self:
        """With these points spent and tallied, or refunded if they are below 0."""
        return self.but(
            fate=max(0, self.fate - fate),
            persona=max(0, self.persona - persona),
            spent_fate=max(0, self.spent_fate + fate),
            spent_persona=max(0, self.spent_persona + persona),
        )

    def with_prepared(self, names: Iterable[str]) -> Self:
        return self.but(prepared=tuple(sorted({spell.name for spell in self.spells} & {*names})))

    def having_rested(self, move: str) -> Self:
        return self.but(rested=tuple(sorted({*self.rested, move})))

    def with_trait(self, changed: Trait) -> Self:
        return self.but(traits=tuple(changed if t.name == changed.name else t for t in self.traits))

    def with_traits_ready(self) -> Self:
        return self.but(traits=tuple(t.but(used_for=0, used_against=0) for t in self.traits))

    def with_conditions(self, conditions: Iterable[Condition]) -> Self:
        """Fresh does not last beside any other."""
        held = set(conditions)
        if len(held) > 1:
            held.discard(Condition.FRESH)
        return self.but(conditions=tuple(each for each in Condition if each in held))

    def gaining(self, condition: Condition) -> Self:
        return self.with_conditions({*self.conditions, condition})

    def losing(self, condition: Condition) -> Self:
        return self.with_conditions(set(self.conditions) - {condition})

    def stocked(self, name: str, change: int) -> Self:
        """With more or fewer of an item, in the first stack that can bear it."""
        for place, item in enumerate(self.items):
            if item.name == name and item.count + change >= 0:
                changed = item.with_count(item.count + change)
                return self.but(items=(*self.items[:place], changed, *self.items[place + 1 :]))
        if change > 0:  # its stack has been given away, and `stowing.restocked` finds it a slot
            return self.but(items=(*self.items, Item(name=name, slot="", count=change)))
        return self
