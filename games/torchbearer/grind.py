"""Turns, and the condition that every fourth one brings."""

from collections.abc import Iterator

from games.core import Offer, Place
from games.torchbearer import death, light
from games.torchbearer.conditions import GRIND, Condition
from games.torchbearer.state import Character, Phase, Table, Toll, afflict, relieve, survivors

EVERY = 4


def turns_to_grind(turn: int) -> int:
    """Counting the one being played."""
    return EVERY - (turn - 1) % EVERY


def pass_turn(table: Table) -> Table:
    turn = table.party.turn
    if turn % EVERY:
        table = table.say(f"Turn {turn} ends.")
    else:
        table = table.say(f"Turn {turn} ends, and the Grind takes its toll.")
        for who in survivors(table):
            table = _grind(table, who)
    return light.burn(table.with_party(table.party.but(turn=turn + 1)))


def _grind(table: Table, who: Character) -> Table:
    party = table.party
    condition = next(each for each in GRIND if not who.sheet.has(each))
    fresh = who.sheet.has(Condition.FRESH)
    toll = Toll(turn=party.turn, character=who.id, condition=condition, was_fresh=fresh)
    party = party.but(tolls=(*party.tolls, toll))
    if condition is not Condition.DEAD:
        return afflict(table.with_party(party), who.id, condition)
    return death.threaten(table.with_party(party), who.id)


def take_back_turn(table: Table) -> Table:
    turn = table.party.turn - 1
    if not turn:
        return table
    table = table.say(f"Turn {turn} is taken back.")
    for toll in table.party.tolls:
        if toll.turn == turn:
            table = _ungrind(table, toll)
    tolls = tuple(toll for toll in table.party.tolls if toll.turn != turn)
    return light.unburn(table.with_party(table.party.but(turn=turn, tolls=tolls)))


def _ungrind(table: Table, toll: Toll) -> Table:
    who = toll.character
    if table.sheet(who).has(toll.condition):
        table = relieve(table, who, toll.condition)
    if toll.was_fresh:
        table = table.with_sheet(who, table.sheet(who).gaining(Condition.FRESH))
    return death.lift(table, who) if toll.condition is Condition.DEAD else table


def end_turn(table: Table, stint: int | None) -> tuple[Table, int | None]:
    """End the turn of something begun in that stint, if that adventure is still going on."""
    if table.party.phase is Phase.ADVENTURE and table.party.stint == stint:
        return pass_turn(table), stint
    return table, None


def undo_turn(table: Table, stint: int | None) -> Table:
    return take_back_turn(table) if table.party.stint == stint else table


def offers(table: Table) -> Iterator[Offer]:
    if table.party.phase is Phase.ADVENTURE:
        yield Offer(
            "add-turn",
            "Add a turn",
            lambda *_: pass_turn(table.say("The GM adds a turn.")),
            place=Place.STATUS,
        )
    if table.party.turn > 1:
        yield Offer(
            "take-back-turn",
            "Take back a turn",
            lambda *_: take_back_turn(table),
            hint="The lights get their turn back, and the Grind returns what it took.",
            place=Place.STATUS,
        )
