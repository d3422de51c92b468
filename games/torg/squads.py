"""Listing a squad as one thing, and finding its members again from a form's answer."""

from collections.abc import Iterable, Iterator

from games.core import Offer, Place
from games.fields import Option
from games.torg.table import SQUAD, Someone, Torg, dismiss, is_known, meet
from games.words import listed

PREFIX = SQUAD


def grouped(characters: Iterable[Someone]) -> list[list[Someone]]:
    """Each squad's members together, and everyone else alone."""
    groups: dict[str | int, list[Someone]] = {}
    for who in characters:
        groups.setdefault(who.squad or who.id, []).append(who)
    return list(groups.values())


def label(group: list[Someone]) -> str:
    return group[0].name if len(group) == 1 else f"{group[0].squad} ×{len(group)}"


def named(table: Torg, characters: Iterable[int]) -> tuple[str, list[int]]:
    """Such as "Duke and Trooper ×6", and those whose own names that holds."""
    groups = grouped(table.characters[who] for who in dict.fromkeys(characters))
    return listed(map(label, groups)), [group[0].id for group in groups if len(group) == 1]


def options(characters: Iterable[Someone]) -> list[Option]:
    """A squad is one option, and its members are more, after everyone else."""
    groups = grouped(characters)
    wholes = [
        Option(PREFIX + group[0].squad, f"{group[0].squad} ×{len(group)}")
        if group[0].squad
        else Option(str(group[0].id), group[0].name)
        for group in groups
    ]
    members = [
        Option(str(who.id), who.name, behind=f"{who.squad}, one by one")
        for group in groups
        for who in group
        if who.squad
    ]
    return [*wholes, *members]


def targets(table: Torg, characters: Iterable[Someone]) -> list[Option]:
    """One by one. Those who are out of the fight come last, and say so."""
    states = [(who.sheet.helpless(table.settings), who) for who in characters]
    return [
        Option(str(who.id), f"{who.name} ({state})" if state else who.name)
        for state, who in sorted(states, key=lambda pair: bool(pair[0]))
    ]


def wholes(characters: Iterable[Someone]) -> list[Option]:
    """Without the single members."""
    everyone = list(characters)
    return options(everyone)[: len(grouped(everyone))]


def chosen(table: Torg, answers: Iterable[str]) -> list[int]:
    """Those whom these options stand for, each once."""
    found: list[int] = []
    for answer in filter(None, answers):
        if answer.startswith(PREFIX):
            name = answer.removeprefix(PREFIX)
            found += [who for who, _, squad in table.npc_list if squad == name]
        else:
            found.append(int(answer))
    return list(dict.fromkeys(found))


def _announced(table: Torg, npcs: list[int], one: str, many: str) -> Torg:
    names, about = named(table, npcs)
    return table.say(f"{names} {one if len(npcs) == 1 else many} the scene.", about=about)


def introduce(table: Torg, npcs: list[int]) -> Torg:
    return _announced(meet(table, *npcs), npcs, "enters", "enter") if npcs else table


def offers(table: Torg, member: Someone) -> Iterator[Offer]:
    """A whole squad's coming and going, which are offered by its first member."""
    squad = chosen(table, [PREFIX + member.squad])
    if member.id != squad[0]:
        return
    if outside := [who for who in squad if not is_known(table, who)]:
        yield Offer(
            "introduce_squad",
            "Bring the squad into the scene",
            lambda values, dice: introduce(table, outside),
            about=member.id,
            place=Place.CHARACTER,
        )
    if inside := [who for who in squad if is_known(table, who)]:
        yield Offer(
            "dismiss_squad",
            "Take the squad out of the scene",
            lambda values, dice: _announced(dismiss(table, *inside), inside, "leaves", "leave"),
            about=member.id,
            place=Place.CHARACTER,
        )
