"""The side of a scene: the turn order, and the party's conditions and open tracks."""

from __future__ import annotations

from dataclasses import dataclass, replace

from games.core import Onlooker
from games.custom import turns
from games.custom.design import Kind
from games.custom.order import Entrant, Order
from games.custom.sheet import is_out, numbers
from games.custom.state import Custom
from games.custom.trial import Trial


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    who: int | None = None  # the character, if it is just one
    conditions: tuple[str, ...] = ()
    tracks: tuple[tuple[str, int, int], ...] = ()  # each one's name, filled boxes and maximum
    away: bool = False
    total: int | None = None
    secret: bool = False  # others do not see the total
    up: bool = False
    moved: bool = False
    owes_roll: bool = False
    out: bool = False  # an NPC, or all of a squad. Only the GMs are told
    hurt: tuple[Row, ...] = ()  # the members of a squad, likewise


@dataclass(frozen=True, slots=True)
class Status:
    round: int  # 0 with no turn order
    lists: list[tuple[str, list[Row]]]  # each under a title


def status(table: Custom, onlooker: Onlooker) -> Status:
    running = turns.current(table)
    order = running.order if running else Order()
    entrants = order.in_play(table)
    inside = {who for each in entrants for who in each.members}
    rest = [_character(table, who.id) for who in table.players if who.id not in inside]
    up = [each for each in order.up if each.can_move(table)]
    lists: dict[str, list[Row]] = {}
    for each in entrants:
        row = _entrant(table, each, onlooker)
        row = replace(row, up=each in up, moved=each.id in order.moved)
        lists.setdefault(_title(order, each), []).append(row)
    if rest:
        lists["Not in the order" if running else "The party"] = rest
    return Status(order.round if running else 0, list(lists.items()))


def _title(order: Order, entrant: Entrant) -> str:
    if order.unsettled or not order.by_side:
        return "Order to be settled" if order.unsettled else "Turn order"
    when = "First" if entrant.party == order.entrants[0].party else "Then"
    return f"{when} the {'party' if entrant.party else 'others'}"


def _character(table: Custom, who: int) -> Row:
    """An NPC's row is for the GMs alone."""
    design, character = table.settings, table.characters[who]
    if design.blank:
        return Row(character.name, who)
    sheet = character.sheet
    worked_out = numbers(design, sheet)
    hidden = () if character.npc else design.secret_keys
    tracks = tuple(
        (field.name, worked_out.values[key], worked_out.most[key])
        for key, field in design.fields.items()
        if field.kind is Kind.TRACK and key not in hidden and worked_out.most[key]
    )
    conditions = tuple(each.name for each in design.live_conditions if each.key in sheet.conditions)
    row = Row(character.name, who, conditions, tracks)
    if character.npc:
        return replace(row, out=is_out(design, sheet))
    tests = (each for each in table.procedures.values() if isinstance(each, Trial))
    owes = any(test.who == who and not (test.done or test.throw) for test in tests)
    return replace(row, away=character.away, owes_roll=owes)


def _npcs(table: Custom, entrant: Entrant, onlooker: Onlooker) -> Row:
    here, name = entrant.here(table), entrant.called(table)
    if not (onlooker.gm and here):
        return Row(name, here[0].id if len(here) == 1 else None)
    if len(here) == 1:
        return _character(table, here[0].id)
    hurt = [_character(table, who.id) for who in here if who.sheet.tracks or who.sheet.conditions]
    out = sum(each.out for each in hurt) == len(here)
    return Row(name, out=out, hurt=() if out else tuple(hurt))


def _entrant(table: Custom, entrant: Entrant, onlooker: Onlooker) -> Row:
    hero = entrant.hero(table)
    row = _character(table, hero) if hero else _npcs(table, entrant, onlooker)
    if entrant.secret and not (onlooker.gm or hero in onlooker.characters):
        return row
    return replace(row, total=entrant.total, secret=entrant.secret)


def table_facts(table: Custom) -> dict[str, str]:
    cast = (table.name(who) for who in table.party.cast)
    return {"NPCs in the turn order": ", ".join(cast)} if table.party.cast else {}
