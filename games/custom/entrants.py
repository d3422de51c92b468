"""The part of a form that chooses who joins a turn order."""

from __future__ import annotations

import re
from collections.abc import Iterator

from games.custom import limits
from games.custom.order import MOST_ENTRANTS, Entrant, Order
from games.custom.state import Custom
from games.fields import Choices, Field, Option, Text, Values, fold
from games.refusal import Refusal

NEWEST_NPCS = 8  # the rest are folded away
_BETWEEN_NAMES = re.compile("[,;，、]")


def _npc_groups(table: Custom, order: Order) -> dict[str, tuple[str, list[int]]]:
    """Each NPC or squad that is not in the order, by its option's value: a label and members."""
    inside = {who for each in order.entrants for who in each.members}
    groups: dict[str | int, list[tuple[int, str]]] = {}
    for who, name, squad in table.npc_list:
        if who not in inside:
            groups.setdefault(squad or who, []).append((who, name))
    return {
        str(group[0][0]): (
            f"{squad} ×{len(group)}" if len(group) > 1 else group[0][1],
            [who for who, _ in group],
        )
        for squad, group in groups.items()
    }


def fields(table: Custom, order: Order, hint: str = "") -> Iterator[Field]:
    """For a new order, the party is ticked."""
    inside = {who for each in order.entrants for who in each.members}
    if heroes := [Option(str(w.id), w.name) for w in table.players if w.id not in inside]:
        ticked = [] if order.entered else [each.value for each in heroes]
        yield Choices("heroes", "The party", options=heroes, initial=ticked)
    if groups := _npc_groups(table, order):
        options = [
            Option(value, label, behind="Older NPCs" if at < len(groups) - NEWEST_NPCS else "")
            for at, (value, (label, _)) in enumerate(groups.items())
        ]
        seen = "Everyone here will see their names. To keep one back, type another below."
        yield Choices("npcs", "NPCs", options=options, hint=seen)
    example = "With commas between: The guards, A dog."
    yield Text("names", "Others, who need no sheet", limit=1000, hint=f"{example} {hint}".strip())


def chosen(table: Custom, order: Order, values: Values, *, otherwise: str = "") -> list[Entrant]:
    """`otherwise` names the GM's one entrant, if they chose none."""
    groups = _npc_groups(table, order) if values.many("npcs") else {}
    found = [
        *(Entrant(id=0, members=(int(who),), party=True) for who in values.many("heroes")),
        *(Entrant(id=0, members=tuple(groups[value][1])) for value in values.many("npcs")),
    ]
    taken = {fold(each.called(table)) for each in (*order.in_play(table), *found)}
    for name in map(str.strip, _BETWEEN_NAMES.split(values.text("names"))):
        if len(name) > limits.NAME:
            raise Refusal(
                f"A name can be {limits.NAME} characters. Put commas between them.", "names"
            )
        if fold(name) in taken:
            raise Refusal(f"“{name}” would be in the order twice. Number them.", "names")
        if fold(name):
            taken.add(fold(name))
            found.append(Entrant(id=0, name=name))
    if otherwise and all(each.party for each in found):
        found.append(Entrant(id=0, name=otherwise))
    if not found:
        raise Refusal("Tick someone, or type a name.", "names")
    if len(order.entrants) + len(found) > MOST_ENTRANTS:
        raise Refusal(f"A turn order holds {MOST_ENTRANTS}. One name can stand for many.", "names")
    return [each.but(id=order.entered + at) for at, each in enumerate(found, 1)]
