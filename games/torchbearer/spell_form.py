"""The sheet's section for spells and invocations, and reading it back."""

from itertools import count, takewhile

from games.fields import Choice, Flag, Group, Layout, Option, Text, Values, fold
from games.refusal import Refusal
from games.torchbearer.sheet import Sheet, Spell
from games.torchbearer.terms import STANDARD

MOST_SPELLS = 30
_SPARE_ROWS = 2
_CASTING_SKILLS = ("Arcanist", "Ritualist")


def _row(sheet: Sheet, place: int, spell: Spell) -> Group:
    key = f"spell_{place}"
    names = dict.fromkeys((*_CASTING_SKILLS, *STANDARD, *sheet.skills, spell.skill))
    prepared = spell.name in sheet.prepared or not spell.name
    named = [
        Text(key, "Name", initial=spell.name, limit=60),
        Choice(f"{key}_skill", "Skill", [Option(name, name) for name in names], spell.skill),
    ]
    fields: Layout = [
        Group("", named, layout="row"),
        Text(f"{key}_notes", "Notes", initial=spell.notes, limit=1000, lines=True),
        Flag(f"{key}_prepared", "Prepared", initial=prepared),
    ]
    return Group(spell.name or "Add a spell", fields, folded=True)


def section(sheet: Sheet) -> Group:
    blank = Spell(name="", skill=max(_CASTING_SKILLS, key=sheet.dice))
    spells = [*sheet.spells, *[blank] * min(_SPARE_ROWS, MOST_SPELLS - len(sheet.spells))]
    return Group(
        "Spells and invocations",
        [_row(sheet, place, spell) for place, spell in enumerate(spells)],
        folded=True,
        hint=f"Up to {MOST_SPELLS}. Clear a name to forget it. Saving gives more empty rows.",
        key="spells",
        making=any(map(sheet.knows, _CASTING_SKILLS)),
    )


def read(sheet: Sheet, values: Values) -> Sheet:
    if "spell_0" not in values:
        return sheet
    spells: dict[str, Spell] = {}
    prepared = []
    for place, key in enumerate(takewhile(values.__contains__, (f"spell_{n}" for n in count()))):
        name, notes = values.text(key), values.text(f"{key}_notes")
        if not name:
            if notes and place >= len(sheet.spells):
                raise Refusal("Give the new spell a name, or clear its notes.", key)
            continue
        if fold(name) in spells:
            raise Refusal(f"{name} is on the sheet already.", key)
        spells[fold(name)] = Spell(name=name, skill=values.text(f"{key}_skill"), notes=notes)
        prepared += [name] if values.flag(f"{key}_prepared") else []
    return sheet.but(spells=tuple(spells.values())).with_prepared(prepared)
