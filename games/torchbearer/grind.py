"""Turns, and the condition that every fourth one brings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from games.core import Offer, Place
from games.torchbearer import death, light
from games.torchbearer.afflictions import afflict, relieve
from games.torchbearer.conditions import GRIND, Condition
from games.torchbearer.deeds import in_order, recorded
from games.torchbearer.receipts import Receipt, refund
from games.torchbearer.state import Character, Phase, Table, Toll, survivors

EVERY = 4
_TURN = "turn"


def turns_to_grind(turn: int) -> int:
    """Counting the one being played."""
    return EVERY - (turn - 1) % EVERY


def _reads(table: Table, *_: object) -> list[str]:
    return ["stint", "turn", "lights", "dying", *(f"{w.id}.conditions" for w in table.company)]


@recorded(_TURN, _reads)
def pass_turn(table: Table, cause: int | None, tests: Sequence[int], lit: int | None) -> Table:
    """`cause` is the procedure or group whose turn it is, and `tests` are those that earned it."""
    turn = table.party.turn
    if turn % EVERY:
        table = table.say(f"Turn {turn} ends.")
    else:
        table = table.say(f"Turn {turn} ends, and the Grind takes its toll.")
        for who in survivors(table):
            table = _grind(table, who)
    return light.burn(table.with_party(table.party.but(turn=turn + 1)), lit)


def _grind(table: Table, who: Character) -> Table:
    party = table.party
    condition = next(each for each in GRIND if not who.sheet.has(each))
    fresh = who.sheet.has(Condition.FRESH)
    toll = Toll(turn=party.turn, character=who.id, condition=condition, was_fresh=fresh)
    party = party.but(tolls=(*party.tolls, toll))
    if condition is not Condition.DEAD:
        return afflict(table.with_party(party), who.id, condition)
    return death.threaten(table.with_party(party), who.id)


def _take_back_reads(table: Table) -> list[str]:
    tolled = (f"{toll.character}.conditions" for toll in table.party.tolls)
    return [*_reads(table), "tolls", *tolled]


@recorded("take-back", _take_back_reads)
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


def _take_back_by_hand(table: Table) -> Table:
    """Straight after a turn was added, the two cancel out and leave no deed."""
    after = take_back_turn(table)
    kept = dict(table.party.deeds)
    last = kept.pop(in_order(table)[-1]) if kept else None
    if last and last.kind == _TURN and last.args[0] is None:
        return after.with_party(after.party.but(deeds=kept))
    return after


def _ungrind(table: Table, toll: Toll) -> Table:
    who = toll.character
    if table.sheet(who).has(toll.condition):
        table = relieve(table, who, toll.condition)
    if toll.was_fresh:
        table = table.with_sheet(who, table.sheet(who).gaining(Condition.FRESH))
    return death.lift(table, who) if toll.condition is Condition.DEAD else table


def end_turn(
    table: Table, stint: int | None, cause: int, tests: Sequence[int], lit: int | None
) -> tuple[Table, int | None]:
    """End the turn of something begun in that stint, if that adventure is still going on."""
    if table.party.phase is Phase.ADVENTURE and table.party.stint == stint:
        return pass_turn(table, cause, list(tests), lit), stint
    return table, None


class Taken(NamedTuple):
    """A turn that is still among the party's deeds."""

    deed: str
    stint: int
    tests: tuple[int, ...]


def taken_by(table: Table, cause: int) -> Taken | None:
    for key, deed in table.party.deeds.items():
        if deed.kind == _TURN and deed.args[0] == cause:
            return Taken(key, deed.saw["stint"], tuple(deed.args[1]))
    return None


def undo_turn(table: Table, cause: int, stint: int | None, *receipts: Receipt | None) -> Table:
    """Take back the turn that this caused, with what else it did. `stint` is when it took one."""
    turn = taken_by(table, cause)
    if turn is None:
        table = take_back_turn(table) if table.party.stint == stint else table
        return refund(table, *receipts)
    number = table.party.deeds[turn.deed].saw["turn"]
    table = table.say(f"Turn {number} is taken back.")
    return refund(table, Receipt(deeds=(turn.deed,)), *receipts)


def offers(table: Table) -> Iterator[Offer]:
    if table.party.phase is Phase.ADVENTURE:
        yield Offer(
            "add-turn",
            "Add a turn",
            lambda *_: pass_turn(table.say("The GM adds a turn."), None, [], None),
            place=Place.STATUS,
        )
    if table.party.turn > 1:
        yield Offer(
            "take-back-turn",
            "Take back a turn",
            lambda *_: _take_back_by_hand(table),
            hint="The lights get their turn back, and the Grind returns what it took.",
            place=Place.STATUS,
            rare=True,
        )
