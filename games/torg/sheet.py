"""A character's sheet, and the values and states that are read from it."""

from dataclasses import dataclass
from typing import Annotated

from games.core import Frozen, Stored
from games.fields import fold
from games.references import has_keys, one_of
from games.torg.damage import Damage
from games.torg.damage_record import DamageRecord
from games.torg.pool_record import PoolRecord
from games.torg.settings import Settings
from games.torg.skills import ATTACKS, ATTRIBUTE_OF, ATTRIBUTES, AXIOMS


class Skill(Frozen):
    name: str
    attribute: Annotated[str, one_of(*ATTRIBUTES)]
    adds: int


class Weapon(Frozen):
    name: str
    damage: int
    skill: str = ""  # it is the usual weapon for this skill

    def serves(self, skill: str) -> bool:
        """Any attack can use it, and so can a skill of the table's own. A taunt cannot."""
        usual = skill in ATTRIBUTE_OF or skill in ATTRIBUTES
        return skill == self.skill or skill in ATTACKS or not (usual or self.skill)


@dataclass(frozen=True, slots=True)
class SkillValue:
    value: int
    working: str
    unskilled: bool = False


class Sheet(Stored):
    cosm: str = ""
    stormer: bool = True
    attributes: Annotated[dict[str, int], has_keys(*ATTRIBUTES)] = dict.fromkeys(ATTRIBUTES, 8)
    skills: tuple[Skill, ...] = ()
    possibilities: int = 10
    spent: int = 0  # this session
    damage: Damage = Damage()
    armour: int = 0
    weapons: tuple[Weapon, ...] = ()
    axioms: Annotated[dict[str, int], has_keys(*AXIOMS)] = dict.fromkeys(AXIOMS, 0)
    gear: str = ""
    notes: str = ""
    versatile: bool = False  # an NPC who is never unskilled
    friendly: bool = False  # an NPC on the heroes' side
    in_a_scene: bool = False  # an NPC whom some party has before it
    damage_record: DamageRecord = DamageRecord()  # these two are for voids
    pool_record: PoolRecord = PoolRecord()

    @property
    def toughness(self) -> int:
        return self.attributes["Toughness"]

    def skill(self, name: str) -> Skill | None:
        folded = fold(name)
        return next((skill for skill in self.skills if fold(skill.name) == folded), None)

    def attribute_for(self, name: str) -> str | None:
        if skill := self.skill(name):
            return skill.attribute
        return name if name in ATTRIBUTES else ATTRIBUTE_OF.get(name)

    def value(self, name: str, attribute: str = "") -> SkillValue:
        """`attribute` stands in for a custom skill that this sheet lacks."""
        attribute = self.attribute_for(name) or attribute
        base = self.attributes[attribute]
        if skill := self.skill(name):
            return SkillValue(base + skill.adds, f"{attribute} {base} + {name} {skill.adds}")
        if name == attribute or self.versatile:
            return SkillValue(base, f"{attribute} {base}")
        return SkillValue(base, f"{attribute} {base} (unskilled)", unskilled=True)

    @property
    def knocked_out(self) -> bool:
        return self.damage.knocked_out(self.toughness)

    def peril_at(self, settings: Settings) -> int:
        return settings.peril if self.stormer else settings.ord_peril

    def death_at(self, settings: Settings) -> int:
        return settings.death if self.stormer else settings.ord_death

    def dying(self, settings: Settings) -> bool:
        return not self.damage.dead and self.damage.wounds >= self.death_at(settings)

    def helpless(self, settings: Settings) -> str:
        """The state that stops them from acting, spending and countering, if any."""
        if self.damage.dead:
            return "dead"
        if self.dying(settings):
            return "dying"
        return "knocked out" if self.knocked_out else ""

    def plight(self, settings: Settings) -> str:
        """What anyone who looks at them can see."""
        return self.helpless(settings) or ("knocked down" if self.damage.down else "")

    def in_peril(self, settings: Settings) -> bool:
        return not self.damage.dead and self.damage.wounds >= self.peril_at(settings)
