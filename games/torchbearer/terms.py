"""The GM's side of a test as form fields: the skill, the Ob and the modifiers."""

from games.fields import (
    Choice,
    Field,
    Flag,
    Group,
    Layout,
    Number,
    Option,
    Text,
    Values,
    flatten,
    fold,
)
from games.refusal import Refusal
from games.torchbearer.attempt import Terms
from games.torchbearer.skills import ABILITIES, HEALTH, SKILLS, WILL
from games.torchbearer.state import Table
from games.words import listed, signed

STANDARD = (*ABILITIES, *SKILLS)
BASE_OPTIONS = (Option(WILL, WILL), Option(HEALTH, HEALTH))
HIGHEST_OB = 20


def skill_names(table: Table) -> list[str]:
    """The standard ones, and the custom ones on players' sheets."""
    custom = {name for who in table.players for name in who.sheet.ratings}.difference(STANDARD)
    return [*STANDARD, *sorted(custom)]


def skill_field(table: Table, initial: str = "", *, name: str = "skill", hint: str = "") -> Text:
    return Text(
        name,
        "Skill or ability" if name == "skill" else "What the opponent rolls",
        initial=initial,
        required=not hint,
        limit=40,
        suggestions=skill_names(table),
        hint=hint,
    )


def ob_fields(terms: Terms, *, required: bool = True) -> list[Field]:
    return [
        Number("ob", "Ob", high=HIGHEST_OB, initial=terms.ob, required=required),
        Flag("hidden", "Keep the Ob hidden", initial=terms.hidden),
    ]


def modifier_fields(terms: Terms, prefix: str = "") -> list[Field | Group]:
    whose = "Opponent: " if prefix else ""

    def number(name: str, label: str, value: int, low: int = 0) -> Number:
        return Number(
            prefix + name, whose + label, low=low, high=10, initial=value or None, required=False
        )

    numbers = [
        number("dice", "±D", terms.dice, -10),
        number("plus", "+s", terms.plus),
        number("minus", "−s", terms.minus),
    ]
    return [
        Group("", numbers, layout="row"),
        Flag(
            prefix + "free_sixes", whose + "6s may be re-rolled for free", initial=terms.free_sixes
        ),
        Text(
            prefix + "related",
            whose + "Related skills that may help",
            initial=", ".join(terms.related),
            hint="With commas between them.",
        ),
    ]


def custom_field(terms: Terms) -> Choice:
    options = [Option("", "It is not a new skill"), *BASE_OPTIONS]
    initial = "" if terms.skill in STANDARD or not terms.skill else terms.base
    return Choice("base", "A new custom skill falls back on", options, initial=initial)


def answered(layout: Layout, values: Values) -> Field | None:
    """The first of these fields that was not left as shown."""
    for field in flatten(layout):
        if values.values[field.name] != field.read(field.prefilled()):
            return field
    return None


def check_can_be_helped(table: Table, who: int, values: Values, prefix: str = "") -> None:
    if table.characters[who].npc and values.text(prefix + "related"):
        reason = "Nobody helps an NPC with a skill. Give it +D instead."
        raise Refusal(reason, prefix + "related")


def read_skill(table: Table, values: Values, name: str = "skill") -> str:
    """A name that nobody knows is more often a slip than a new skill, so that has to be said."""
    skill = values.text(name)
    if skill and skill not in skill_names(table) and not values.text("base"):
        raise Refusal(
            f"“{skill}” is not a known skill. Check the spelling, or say under “Modifiers and "
            "more” what this new skill falls back on.",
            name,
        )
    return skill


def read_modifiers(table: Table, terms: Terms, values: Values, prefix: str = "") -> Terms:
    known = {fold(name): name for name in (*skill_names(table), *terms.related)}
    typed = [name.strip() for name in values.text(prefix + "related").split(",") if name.strip()]
    for name in typed:
        if fold(name) not in known:
            raise Refusal(f"Nobody has a skill called “{name}”.", prefix + "related")
    return terms.but(
        dice=values.number(prefix + "dice"),
        plus=values.number(prefix + "plus"),
        minus=values.number(prefix + "minus"),
        free_sixes=values.flag(prefix + "free_sixes"),
        related=tuple(dict.fromkeys(known[fold(name)] for name in typed)),
    )


def modifiers(terms: Terms) -> list[str]:
    """In words that the whole table may read."""
    words = [f"{signed(terms.dice)}D"] if terms.dice else []
    words += [f"+{terms.plus}s"] if terms.plus else []
    words += [f"−{terms.minus}s"] if terms.minus else []
    words += ["6s re-rolled for free"] if terms.free_sixes else []
    words += [f"{listed(terms.related)} may help"] if terms.related else []
    return words
