"""The sections of a sheet's form for weapons, and for an NPC's own dispositions."""

import re
from itertools import count, takewhile

from games import sections
from games.fields import Choice, Field, Flag, Group, Number, Option, Text, Values, fold
from games.refusal import Refusal
from games.torchbearer.conflict.actions import DISPOSITIONS, Action
from games.torchbearer.sheet import Sheet
from games.torchbearer.weapons import ANY, MOST_WEAPONS, USES, Bonus, Weapon

HIGHEST_BONUS = 10
_SPARE = 3
_USES = [*(Option(use, use.capitalize()) for use in USES), Option(ANY, "Any conflict")]
# A phone's keyboard hides + and − on another page.
_USUAL = ("+1D", "+2D", "−1D", "+1s", "−1s")
_AMOUNT = re.compile(r"([+-]?[0-9]{1,3})([ds])")


def _cell(key: str, action: Action) -> str:
    return f"{key}_{action.lower()}"


def _row(sheet: Sheet, place: int, weapon: Weapon, *, npc: bool) -> Group:
    key = f"weapon_{place}"
    bonuses = [
        Text(_cell(key, each), each, weapon.bonus(each).words, limit=20, suggestions=_USUAL)
        for each in Action
    ]
    name = Text(key, "Weapon", weapon.name, limit=60, suggestions=sheet.carried)
    asked: list[Field | Group] = [
        Group("", [name, Choice(f"{key}_use", "Used in", _USES, weapon.used_in)], layout="row"),
        Group("", bonuses[:2], layout="row"),
        Group("", bonuses[2:], layout="row"),
    ]
    if not npc:
        label = "It needs no item, like claws or a sharp tongue"
        asked.append(Flag(f"{key}_innate", label, weapon.innate))
    title = f"{weapon.name}: {weapon.effects}" if weapon.name else ""
    return Group(title, asked, folded=bool(title))


def weapons(sheet: Sheet, *, npc: bool) -> Group:
    spare = [Weapon(name="")] * min(_SPARE, MOST_WEAPONS - len(sheet.weapons))
    rows = [_row(sheet, n, each, npc=npc) for n, each in enumerate([*sheet.weapons, *spare])]
    filled, blank = rows[: len(sheet.weapons)], rows[len(sheet.weapons) :]
    hint = "Type what it adds to each action, such as +1D or −1s. Clear a name to remove it."
    if not npc:
        hint += " Whoever carries an item of that name can use it."
    return Group(
        "Weapons",
        sections.rows("More weapons", filled, blank, shown=1),
        folded=True,
        hint=f"{hint} A sheet holds {MOST_WEAPONS}.",
        key="weapons",
        making=npc,
    )


def dispositions(sheet: Sheet) -> Group:
    numbers = [
        Number(f"disposition_{key}", label, 1, 99, sheet.dispositions.get(key), required=False)
        for key, label in DISPOSITIONS.items()
    ]
    hint = "Where one is empty, it is rolled. Players see only how much has been lost."
    return Group("Dispositions", numbers, layout="grid", folded=True, hint=hint, key="dispositions")


def _bonus(values: Values, key: str, action: Action) -> Bonus:
    typed = values.text(_cell(key, action))
    text = re.sub(r"[ ,]", "", fold(typed))
    if text in ("", "-", "0"):
        return Bonus()
    found = _AMOUNT.findall(text)
    amounts = {unit: int(amount) for amount, unit in found}
    if _AMOUNT.sub("", text) or len(amounts) < len(found):
        reason = f"{action}: “{typed}” is not dice or successes. Write it like +1D, −1s or +1D +1s."
        raise Refusal(reason, _cell(key, action))
    if any(abs(amount) > HIGHEST_BONUS for amount in amounts.values()):
        reason = f"{action}: a weapon adds or takes away at most {HIGHEST_BONUS}."
        raise Refusal(reason, _cell(key, action))
    return Bonus(dice=amounts.get("d", 0), successes=amounts.get("s", 0))


def _read_weapons(sheet: Sheet, values: Values) -> tuple[Weapon, ...]:
    read: dict[str, Weapon] = {}
    keys = takewhile(values.__contains__, (f"weapon_{place}" for place in count()))
    for place, key in enumerate(keys):
        name, kept = values.text(key), place < len(sheet.weapons)
        if kept and not name:
            continue
        bonuses = {each: _bonus(values, key, each) for each in Action}
        weapon = Weapon(
            name=name,
            bonuses={action: each for action, each in bonuses.items() if each != Bonus()},
            used_in=values.text(f"{key}_use"),
            # An NPC's form does not ask, as it has no inventory.
            innate=values.flag(f"{key}_innate")
            if f"{key}_innate" in values
            else kept and sheet.weapons[place].innate,
        )
        if not name and weapon != Weapon(name=""):
            raise Refusal("Give the new weapon a name, or clear its row.", key)
        if fold(name) in read:
            raise Refusal(f"{name} is on the sheet already.", key)
        if name:
            read[fold(name)] = weapon
    return tuple(read.values())


def read(sheet: Sheet, values: Values) -> Sheet:
    if "weapon_0" in values:
        sheet = sheet.but(weapons=_read_weapons(sheet, values))
    if "disposition_kill" in values:
        typed = {key: values.number(f"disposition_{key}") for key in DISPOSITIONS}
        sheet = sheet.but(dispositions={key: each for key, each in typed.items() if each})
    return sheet


def own_dispositions(sheet: Sheet) -> list[tuple[str, int]]:
    own = sheet.dispositions
    return [(label, own[key]) for key, label in DISPOSITIONS.items() if key in own]


def facts(sheet: Sheet) -> dict[str, str]:
    found = {f"Disposition: {label}": str(each) for label, each in own_dispositions(sheet)}
    for weapon in sheet.weapons:
        innate = ", needing no item" if weapon.innate else ""
        found[f"Weapon: {weapon.name}"] = f"{weapon.effects}, in {weapon.occasions}{innate}"
    return found
