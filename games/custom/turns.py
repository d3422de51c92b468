"""Taking turns. The order only says who is awaited: anyone may post or roll at any time."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from games.core import Dice, Offer, Onlooker, Place, Procedure
from games.custom import arranging
from games.custom.order import Entrant, Order, briefly, npcs, say_of, turn_of
from games.custom.state import Custom
from games.fields import Flag, Layout, Values
from games.results import Result, Role


class Turns(Procedure):
    kind: ClassVar[str] = "turns"
    only_prompts: ClassVar[bool] = True
    order: Order

    def title(self, table: Custom) -> str:
        order = self.order
        if self.done or order.unsettled:
            return "Turn order"
        if not order.up:
            return f"Round {order.round} is over"
        return f"Round {order.round}: {turn_of(order.whose(table))}"

    def stage(self) -> str:
        order = self.order
        whose = [each.party if order.by_side else each.id for each in order.up[:1]]
        return f"round {order.round}, {order.unsettled or whose}, restart {order.restarts}"

    def card(self, table: Custom, onlooker: Onlooker) -> dict[str, object]:
        heroes = [each.hero(table) for each in self._awaited(table)]
        return {"words": self._what_now(table), "heroes": [who for who in heroes if who]}

    def _what_now(self, table: Custom) -> str:
        order = self.order
        if order.unsettled:
            voided = order.unsettled == "voided"
            return "A roll for the order is void." if voided else "The GM is setting the order."
        if not order.up:
            if order.rolled == "each_round":
                return "The order is rolled again for each round."
            return "Nobody is taking turns, so the next round waits for the GM."
        after = order.having_moved(order.up)
        while after.up and not any(each.can_move(table) for each in after.up):
            after = after.having_moved(after.up)
        then = f"Next: {after.whose(table)}." if after.up else "Then the round ends."
        return f"Move in any order. {then}" if len(self._awaited(table)) > 1 else then

    def results(self, table: Custom, onlooker: Onlooker) -> list[Result]:
        return []  # the round's rule tells it, and each roll gets a plain line

    def default(self, table: Custom) -> str:
        return "the turn passes" if self.order.up else ""

    def lapse(self, table: Custom) -> Custom:
        if missed := self._awaited(table):
            table = say_of(table, missed, "No move from {}.")
        return self.keep(table, self.order.having_moved(missed))

    def settle(self, table: Custom) -> Custom:
        if table.settings.blank:
            return self.end(table)
        order = self.order
        while not (order.unsettled or any(each.can_move(table) for each in order.up)):
            if order.up:
                if away := [each for each in order.up if each.in_play(table)]:
                    table = say_of(table, away, "Skipped, with no player here: {}.")
                order = order.having_moved(order.up)
            elif _goes_on(table, order):
                order = order.next_round()
                # Below the post, whose words belong to the round that it ends.
                table = table.say(f"Round {order.round}.", role=Role.CLOSING)
            else:
                break
        return self.keep(table, order)

    def void(self, table: Custom, entry: int) -> Custom:
        entrants = tuple(
            each.but(total=None, secret=False, entry=None) if each.entry == entry else each
            for each in self.order.entrants
        )
        if self.done or entrants == self.order.entrants:
            return table
        return self.keep(table, self.order.but(entrants=entrants, unsettled="voided"))

    def involved(self) -> frozenset[int]:
        rolled = (each for each in self.order.entrants if each.entry is not None)
        return frozenset(who for each in rolled for who in each.members)

    def keep(self, table: Custom, order: Order) -> Custom:
        return _cast(table.with_procedure(self.but(order=order)))

    def end(self, table: Custom) -> Custom:
        table = table.say("The turn order ends.", role=Role.CLOSING)
        return _cast(table.with_procedure(self.but(done=True)))

    def _awaited(self, table: Custom) -> list[Entrant]:
        return [each for each in self.order.up if each.can_move(table)]

    def offers(self, table: Custom) -> Iterator[Offer]:
        awaited = self._awaited(table)
        for each in awaited:
            if who := each.hero(table):
                yield Offer(
                    "end_turn",
                    "End my turn",
                    partial(self._on_end_turn, table, [each]),
                    by=who,
                    waiting="take a turn",
                    primary=True,
                    prose=f"What does {table.name(who)} do?",
                )
        if theirs := [each for each in awaited if not each.hero(table)]:
            yield Offer(
                "end_turn",
                "End the turn",
                partial(self._on_end_turn, table, theirs),
                waiting=f"move for {briefly(table, theirs)}",
                primary=True,
                prose=f"What happens on {turn_of(briefly(table, theirs))}?",
            )
        if len(theirs) < len(awaited):
            yield Offer(
                "pass_turn",
                f"End {turn_of(self.order.whose(table))}",
                partial(self._on_pass, table),
                prose="Anything to say with it?",
            )
        yield from arranging.offers(table, self.order, self.keep)
        yield self.ending(table, "end_order", rare=bool(self.order.up))

    def ending(self, table: Custom, key: str, *, rare: bool = False) -> Offer:
        return Offer(
            key,
            "End the turn order",
            lambda values, dice: self.end(table),
            prose="How does it end?",
            place=Place.STATUS,
            rare=rare,
        )

    def end_turn(self, table: Custom, entrants: list[Entrant]) -> Custom:
        table = say_of(table, entrants, "End of turn for {}.")
        return self.keep(table, self.order.ended_by_hand(entrants))

    def _on_end_turn(
        self, table: Custom, entrants: list[Entrant], values: Values, dice: Dice
    ) -> Custom:
        return self.end_turn(table, entrants)

    def _on_pass(self, table: Custom, values: Values, dice: Dice) -> Custom:
        passed = self._awaited(table)
        table = say_of(table, passed, "The GM ends the turn for {}.")
        return self.keep(table, self.order.ended_by_hand(passed))


def _goes_on(table: Custom, order: Order) -> bool:
    """Deadlines and absences alone never start a round, and nor do they roll."""
    anyone = any(each.can_move(table) for each in order.entrants)
    return order.played and anyone and order.rolled != "each_round"


def current(table: Custom) -> Turns | None:
    """There are two only once threads that had one each come to share a party and readers."""
    running = [p for p in table.procedures.values() if isinstance(p, Turns) and not p.done]
    return max(running, key=lambda each: each.id, default=None)


def _cast(table: Custom) -> Custom:
    if table.private:  # everyone's page would notice a change to the party
        return table
    turns = current(table)
    cast = tuple(sorted(npcs(table, turns.order))) if turns else ()
    return table if cast == table.party.cast else table.with_party(table.party.but(cast=cast))


def offers(table: Custom) -> Iterator[Offer]:
    """The order can be ended from any of the party's scenes, and so started in a new one."""
    if turns := current(table):
        # The table's moves name no procedure, so a stale tab's would otherwise end a later order.
        yield turns.ending(table, f"end_order_{turns.id}")
    elif not table.settings.blank:
        yield arranging.starting(table, Turns(id=table.next_id, order=Order()).keep)


def moment(table: Custom) -> str:
    turns = current(table)
    return f"Round {turns.order.round}" if turns else ""


def _own_turn(table: Custom, who: int) -> tuple[Turns, Entrant] | None:
    turns = current(table)
    up = turns.order.up if turns else []
    own = next((each for each in up if who in each.members and each.can_move(table)), None)
    return (turns, own) if turns and own else None


def _tick(turns: Turns) -> str:
    """Named for the round, so that a tick in a stale tab ends no later turn."""
    return f"end_turn_{turns.id}_{turns.order.round}"


def ending_fields(table: Custom, who: int) -> Layout:
    """For the form of a roll that is made on the roller's own turn."""
    if found := _own_turn(table, who):
        turns, own = found
        if own.hero(table):
            return [Flag(_tick(turns), "End my turn too", initial=True)]
        # A squad, or the GM's side, usually has more to roll.
        return [Flag(_tick(turns), f"End {turn_of(own.called(table))} too")]
    return ()


def end_if_ticked(table: Custom, who: int, values: Values) -> Custom:
    if (found := _own_turn(table, who)) and values.flag(_tick(found[0])):
        return found[0].end_turn(table, [found[1]])
    return table
