"""An NPC's sheet as the site handles it: armed in a hurry, shared by a squad, and summed up."""

from games.fields import Choice, Group, Layout, Number, Option, Text, Values
from games.refusal import Refusal
from games.torg.pool_record import MOST_POSSIBILITIES
from games.torg.settings import Settings
from games.torg.sheet import Sheet, Weapon
from games.torg.skills import ATTACKS

# What each member of a squad keeps for itself.
OF_PLAY = ("spent", "damage", "in_a_scene", "damage_record", "pool_record")

_USED_WITH = tuple(Option(skill, skill) for skill in ATTACKS)
KIT: Layout = (
    Group(
        "",
        [Text("weapon", "Weapon", limit=60), Number("damage", "Damage", required=False)],
        layout="row",
    ),
    Group(
        "",
        [
            Choice("used_with", "Used with", options=_USED_WITH, initial="fire combat"),
            Number("armour", "Armour", required=False),
        ],
        layout="row",
    ),
)


def equipped(sheet: Sheet, values: Values) -> Sheet:
    name, damage = values.text("weapon"), values.maybe_number("damage")
    sheet = sheet.but(armour=values.number("armour"))
    if damage is None:
        if name:
            raise Refusal(f"{name} needs its damage.", "damage")
        return sheet
    if not name:
        raise Refusal("Name the weapon, or clear its damage.", "weapon")
    return sheet.but(weapons=(Weapon(name=name, damage=damage, skill=values.text("used_with")),))


def following(member: Sheet, before: Sheet, after: Sheet) -> Sheet:
    """Possibilities move by the same amount, since each member has spent its own."""
    shared = {
        name: getattr(after, name)
        for name in Sheet.model_fields
        if name not in OF_PLAY and getattr(after, name) != getattr(before, name)
    }
    pool = member.possibilities + after.possibilities - before.possibilities
    return member.but(**shared | {"possibilities": max(0, min(MOST_POSSIBILITIES, pool))})


def hurt(settings: Settings, sheet: Sheet) -> str:
    if sheet.damage.dead:
        return "dead"
    carried = sheet.damage.carried.but(knockdown=False)
    return ": ".join(map(str, filter(None, (sheet.plight(settings), carried))))
