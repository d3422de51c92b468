"""The form that edits a sheet."""

from collections.abc import Iterator
from itertools import count

from games.fields import Choice, Field, Flag, Group, Layout, Number, Option, Text, Values, fold
from games.refusal import Refusal
from games.sections import DETAILS, rows
from games.torg.damage import MOST, Damage
from games.torg.pool_record import MOST_POSSIBILITIES
from games.torg.sheet import Sheet, Skill, Weapon
from games.torg.skills import ATTACKS, ATTRIBUTE_OF, ATTRIBUTES, AXIOMS, SKILLS

MOST_SKILLS = 60
MOST_WEAPONS = 20
_SPARE_SKILLS, _SPARE_WEAPONS = 14, 4
_KINDS = (Option("stormer", "Stormer"), Option("ord", "Ord"))
_ATTRIBUTES = (Option("", "Usual"), *(Option(name, name) for name in ATTRIBUTES))
_NEW_STORMER = "Left at 0, a new stormer gets the campaign’s allowance."
_COSMS = (
    "Core Earth",
    "Aysle",
    "Cyberpapacy",
    "Living Land",
    "Nile Empire",
    "Nippon Tech",
    "Orrorsh",
)


def fields(sheet: Sheet, *, npc: bool) -> Layout:
    attributes = [
        Number(name.lower(), name, low=1, initial=sheet.attributes[name]) for name in ATTRIBUTES
    ]
    axioms = [Number(name, name.title(), initial=sheet.axioms[name]) for name in AXIOMS]
    possibilities = Number(
        "possibilities",
        "Possibilities",
        high=MOST_POSSIBILITIES,
        initial=sheet.possibilities,
        hint="" if sheet.stormer or sheet.possibilities else _NEW_STORMER,
    )
    npc_only = [
        Flag("versatile", "Never unskilled", initial=sheet.versatile),
        Flag("friendly", "On the heroes’ side", initial=sheet.friendly),
    ]
    details = [
        Text("cosm", "Home cosm", initial=sheet.cosm, limit=60, suggestions=_COSMS),
        Choice("kind", "Kind", options=_KINDS, initial=_KINDS[not sheet.stormer].value, radio=True),
        *(npc_only if npc else ()),
        possibilities,
    ]
    gear = Text("gear", "Gear", initial=sheet.gear, limit=5000, lines=True)
    notes = Text(
        "notes",
        "Notes",
        initial=sheet.notes,
        limit=10_000,
        lines=True,
        hint="Anyone who can open the sheet can read these.",
    )
    return [
        Group("Details", details, key=DETAILS),
        Group("Attributes", attributes, layout="grid"),
        _skills(sheet),
        _weapons(sheet),
        Group("Axioms", axioms, layout="grid", folded=True, making=not npc, step="Attributes"),
        Group("Damage and spending", _damage_fields(sheet), folded=True, making=False),
        Group("Gear", [gear], making=not npc, step="Arms and armour"),
        Group("Notes", [notes], making=False),
    ]


def _skills(sheet: Sheet) -> Group:
    def row(n: int, skill: Skill | None) -> Group:
        name, adds = (skill.name, skill.adds) if skill else ("", None)
        unusual = skill.attribute if skill and ATTRIBUTE_OF.get(name) != skill.attribute else ""
        cells = [
            Text(f"skill_{n}", "Skill", initial=name, limit=40, suggestions=SKILLS),
            Choice(f"skill_{n}_attribute", "Attribute", options=_ATTRIBUTES, initial=unusual),
            Number(f"skill_{n}_adds", "Adds", initial=adds, required=False),
        ]
        return Group("", cells, layout="row")

    skills = [*sheet.skills, *[None] * _SPARE_SKILLS][:MOST_SKILLS]
    every, used = [row(n, skill) for n, skill in enumerate(skills)], len(sheet.skills)
    hint = "A skill of your own needs its attribute. Clear a name to remove the skill."
    return Group("Skills", rows("More skills", every[:used], every[used:]), hint=hint)


def _weapons(sheet: Sheet) -> Group:
    known = tuple(dict.fromkeys((*ATTACKS, *(skill.name for skill in sheet.skills))))

    def row(n: int, weapon: Weapon | None) -> Group:
        name, skill, damage = (
            (weapon.name, weapon.skill, weapon.damage) if weapon else ("", "", None)
        )
        cells = [
            Text(f"weapon_{n}", "Weapon", initial=name, limit=60),
            Text(f"weapon_{n}_skill", "Used with", initial=skill, limit=40, suggestions=known),
            Number(f"weapon_{n}_damage", "Damage", initial=damage, required=False),
        ]
        return Group("", cells, layout="row")

    weapons = [*sheet.weapons, *[None] * _SPARE_WEAPONS][:MOST_WEAPONS]
    every, used = [row(n, weapon) for n, weapon in enumerate(weapons)], len(sheet.weapons)
    hint = "Give the whole damage value, with Strength included where it counts."
    listed = Group("", rows("More weapons", every[:used], every[used:], shown=1), hint=hint)
    armour = Group("", [Number("armour", "Armour", initial=sheet.armour)], layout="row")
    return Group("Arms and armour", [listed, armour], key="weapons")


def _damage_fields(sheet: Sheet) -> list[Field | Group]:
    damage = sheet.damage
    numbers = [
        Number("wounds", "Wounds", high=MOST, initial=damage.wounds),
        Number("shock", "Shock", high=MOST, initial=damage.shock),
    ]
    marks = [
        Flag("k", "K", initial=damage.has_k),
        Flag("o", "O", initial=damage.has_o),
        Flag("down", "Knocked down", initial=damage.down),
        Flag("dead", "Dead", initial=damage.dead),
    ]
    spent = Number("spent", "Possibilities spent this session", high=9999, initial=sheet.spent)
    return [Group("", numbers, layout="row"), Group("", marks, layout="grid"), spent]


def read(sheet: Sheet, values: Values, allowance: int) -> Sheet:
    stormer, pool = values.text("kind") == "stormer", values.number("possibilities")
    if stormer and not (sheet.stormer or sheet.possibilities or pool):
        pool = allowance
    _refuse_nameless(values, "skill", len(sheet.skills), "attribute", "adds")
    _refuse_nameless(values, "weapon", len(sheet.weapons), "skill", "damage")
    npc_only = {name: values.flag(name) for name in ("versatile", "friendly") if name in values}
    return sheet.but(
        cosm=values.text("cosm"),
        stormer=stormer,
        attributes={name: values.number(name.lower()) for name in ATTRIBUTES},
        skills=tuple(_skill(values, field) for field in _named_rows(values, "skill", "adds")),
        possibilities=pool,
        spent=values.number("spent"),
        damage=_damage(sheet.damage, values),
        armour=values.number("armour"),
        weapons=tuple(_weapon(values, field) for field in _named_rows(values, "weapon", "damage")),
        axioms={name: values.number(name) for name in AXIOMS},
        gear=values.text("gear"),
        notes=values.text("notes"),
        **npc_only,
    )


def _refuse_nameless(values: Values, prefix: str, filled: int, *cells: str) -> None:
    """Clearing a name removes its row, but a new row with no name is a slip."""
    for n in count(filled):
        field = f"{prefix}_{n}"
        if field not in values:
            return
        typed = any(values.values[f"{field}_{cell}"] not in ("", None) for cell in cells)
        if typed and not values.text(field):
            raise Refusal(f"Name this {prefix}, or clear the rest of its row.", field)


def _named_rows(values: Values, prefix: str, number: str) -> Iterator[str]:
    seen = set()
    for n in count():
        field = f"{prefix}_{n}"
        if field not in values:
            return
        if not (name := values.text(field)):
            continue
        if fold(name) in seen:
            raise Refusal(f"{name} is listed twice.", field)
        if values.maybe_number(f"{field}_{number}") is None:
            raise Refusal(f"{name} needs its {number}.", f"{field}_{number}")
        seen.add(fold(name))
        yield field


def _skill(values: Values, field: str) -> Skill:
    name = values.text(field)
    if name.title() in ATTRIBUTES:
        raise Refusal(f"{name} is an attribute, so a skill cannot have that name.", field)
    attribute = values.text(f"{field}_attribute") or ATTRIBUTE_OF.get(name)
    if not attribute:
        raise Refusal(f"{name} is not a usual skill: choose its attribute.", f"{field}_attribute")
    return Skill(name=name, attribute=attribute, adds=values.number(f"{field}_adds"))


def _weapon(values: Values, field: str) -> Weapon:
    damage = values.number(f"{field}_damage")
    return Weapon(name=values.text(field), damage=damage, skill=values.text(f"{field}_skill"))


def _damage(old: Damage, values: Values) -> Damage:
    return old.but(
        wounds=values.number("wounds"),
        shock=values.number("shock"),
        k_age=(old.k_age or 0) if values.flag("k") else None,
        o_age=(old.o_age or 0) if values.flag("o") else None,
        down=values.flag("down"),
        dead=values.flag("dead"),
    )
