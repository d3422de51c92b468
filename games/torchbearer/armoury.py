"""Which weapons a character can use: their own, and any other player's whose item they carry."""

from games.fields import fold
from games.torchbearer.bout import Side
from games.torchbearer.state import Character, Table
from games.torchbearer.weapons import Bonus, Weapon


def _carried(who: Character) -> set[str]:
    return {fold(name) for name in who.sheet.carried}


def at_hand(table: Table, who: Character) -> list[Weapon]:
    """An NPC's sheet lends nobody its numbers, since they are hidden."""
    carried = _carried(who)
    found = {
        fold(each.name): each
        for each in who.sheet.weapons
        if who.npc or each.innate or fold(each.name) in carried
    }
    for other in sorted(table.heroes, key=lambda each: (not each.present, each.id)):
        for weapon in other.sheet.weapons:
            if not weapon.innate and fold(weapon.name) in carried:
                found.setdefault(fold(weapon.name), weapon)
    return list(found.values())


def find(weapons: list[Weapon], name: str) -> Weapon | None:
    return next((each for each in weapons if fold(each.name) == fold(name)), None)


def bonus(side: Side) -> Bonus:
    """What the weapon picked for this action adds, if its wielder still has it."""
    terms = side.attempt.terms
    weapon = find(at_hand(side.table, side.who), terms.weapon) if terms.weapon else None
    return weapon.bonus(terms.action) if weapon and terms.action else Bonus()


def described(table: Table, who: Character) -> list[tuple[str, str]]:
    """For a sheet: each weapon's name, and what it does."""
    usable = at_hand(table, who)
    rows = [(each.name, f"{each.effects}, in {each.occasions}") for each in usable]
    return rows + [
        (each.name, f"Not in the inventory. {each.effects}, in {each.occasions}")
        for each in who.sheet.weapons
        if each not in usable
    ]
