"""Picking weapons with the script. A pick is secret until its wielder's action is revealed."""

from games.fields import Choice, Option, Values, fold
from games.torchbearer import armoury
from games.torchbearer.conflict.struggle import Struggle
from games.torchbearer.state import Table
from games.torchbearer.weapons import Weapon


def usable(table: Table, conflict: Struggle, member: int) -> list[Weapon]:
    team = conflict.teams[conflict.team_of(member)]
    lost = {fold(name) for name in team.lost_by(member)}
    return [
        weapon
        for weapon in armoury.at_hand(table, table.characters[member])
        if weapon.serves_in(conflict.type) and fold(weapon.name) not in lost
    ]


def _if_usable(table: Table, conflict: Struggle, member: int, name: str) -> str:
    weapon = armoury.find(usable(table, conflict, member), name) if name else None
    return weapon.name if weapon else ""


def in_hand(table: Table, conflict: Struggle, member: int) -> str:
    """This script's pick, unless it has since been given away or taken."""
    picked = conflict.teams[conflict.team_of(member)].weapons.get(member, "")
    return _if_usable(table, conflict, member, picked)


def last_seen(table: Table, conflict: Struggle, member: int) -> str:
    """What they last acted with in this conflict, if they still have it."""
    return _if_usable(table, conflict, member, conflict.wielded.get(member, ""))


def _usual(table: Table, conflict: Struggle, member: int, weapons: list[Weapon]) -> str:
    """Only a revealed pick is remembered, since the GM may come to script for the party."""
    if conflict.wielded.get(member) == "" and _has_choice(weapons):
        return ""
    earlier = armoury.find(weapons, table.party.wielded.get(str(member), ""))
    return last_seen(table, conflict, member) or (earlier or weapons[0]).name


def _has_choice(weapons: list[Weapon]) -> bool:
    """Nobody would go without their one weapon, unless it has a drawback."""
    return len(weapons) > 1 or any(weapon.has_drawback for weapon in weapons)


def _armed(table: Table, conflict: Struggle, members: list[int]) -> dict[int, list[Weapon]]:
    return {each: weapons for each in members if (weapons := usable(table, conflict, each))}


def fields(table: Table, conflict: Struggle, index: int) -> list[Choice]:
    return [
        Choice(
            f"weapon_{member}",
            f"{table.name(member)}’s weapon",
            [*(Option(w.name, f"{w.name}: {w.effects}") for w in weapons), Option("", "None")],
            _usual(table, conflict, member, weapons),
        )
        for member, weapons in _armed(table, conflict, conflict.teams[index].able(table)).items()
        if _has_choice(weapons)
    ]


def unasked(table: Table, conflict: Struggle, index: int) -> list[str]:
    """The weapons that need no choosing, in words for whoever scripts."""
    return [
        f"{table.name(member)} uses {weapons[0].name} ({weapons[0].effects})."
        for member, weapons in _armed(table, conflict, conflict.teams[index].able(table)).items()
        if not _has_choice(weapons)
    ]


def read(table: Table, conflict: Struggle, index: int, values: Values) -> dict[int, str]:
    """Also for those who are out, since a Defend may bring them back."""
    return {
        member: values.text(f"weapon_{member}")
        if f"weapon_{member}" in values
        else _usual(table, conflict, member, weapons)
        for member, weapons in _armed(table, conflict, conflict.teams[index].staying).items()
    }
