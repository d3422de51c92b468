"""The GM's moves that start a turn order and change it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from games.core import Dice, Offer, Place
from games.custom import entrants, initiative
from games.custom.order import MOST_ENTRANTS, Entrant, Order, briefly, say_of, say_order, turn_of
from games.custom.state import Custom
from games.fields import Choice, Choices, Group, Later, Layout, Number, Option, Values
from games.refusal import Refusal
from games.results import Role

Keep = Callable[[Custom, Order], Custom]  # puts an order on the table

EVERYONE_ELSE = "The opposition"
_WAYS = (
    Option("sides", "By side: the whole party moves in any order, which is quicker"),
    Option("singly", "One at a time"),
)
_ROLLED = (Option("once", "Roll for it"), Option("each_round", "Roll again every round"))
_SIDES = (Option("party", "The party"), Option("others", "The others"))
_SET = Option("set", "I will set the order next")


def starting(table: Custom, keep: Keep) -> Offer:
    rolls = bool(table.settings.mechanics.initiative)

    def form() -> Layout:
        firsts = [*(_ROLLED if rolls else ()), *_SIDES, _SET]
        nobody = f"With nobody else, you get a turn as “{EVERYONE_ELSE}”."
        return [
            *entrants.fields(table, Order(), nobody),
            Choice("way", "Take turns", options=_WAYS, radio=True),
            Choice(
                "first", "Who goes first", options=firsts, hint=initiative.RULE if rolls else ""
            ),
        ]

    return Offer(
        "start_order",
        "Start a turn order",
        partial(_start, table, keep),
        fields=Later(form),
        rolls=rolls,
        prose="How does it begin?",
        place=Place.STATUS,
    )


def _start(table: Custom, keep: Keep, values: Values, dice: Dice) -> Custom:
    chosen, first = (
        entrants.chosen(table, Order(), values, otherwise=EVERYONE_ELSE),
        values.text("first"),
    )
    order = Order(
        entrants=tuple(chosen), entered=len(chosen), by_side=values.text("way") == "sides"
    )
    if first == _SET.value:
        table = table.say("Round 1.", role=Role.CLOSING)
        return keep(table, order.but(unsettled="unset"))
    if first in ("once", "each_round"):
        table, order = initiative.for_all(table, order.but(rolled=first), dice)
    else:
        order = order.with_first(party=first == "party")
    # Below the post that brings the fight about, and below the dice that set its order.
    return keep(say_order(table, order, "Round 1.", Role.CLOSING), order)


def offers(table: Custom, order: Order, keep: Keep) -> Iterator[Offer]:
    return _Arranging(table, order, keep).offers()


@dataclass(frozen=True)
class _Arranging:
    table: Custom
    order: Order
    keep: Keep

    @property
    def _can_roll(self) -> bool:
        return bool(self.table.settings.mechanics.initiative)

    @property
    def _rolls_each_round(self) -> bool:
        return self._can_roll and self.order.rolled == "each_round"

    def offers(self) -> Iterator[Offer]:
        table, order = self.table, self.order
        if not (order.up or order.unsettled):
            yield Offer(
                "next_round",
                f"Start round {order.round + 1}",
                self._next_round,
                waiting="start the next round",
                primary=True,
                rolls=self._rolls_each_round,
                prose="How do things stand?",
            )
        rerolls = self._can_roll and order.unsettled == "voided"
        if self._can_roll:
            yield Offer(
                "roll_order",
                "Roll for the order" if order.rolled == "never" else "Roll the order again",
                self._roll,
                hint=initiative.RULE,
                waiting="settle the order" if rerolls else "",
                primary=rerolls,
                rolls=True,
                rare=not order.unsettled,
            )
        sets = bool(order.unsettled) and not rerolls
        yield Offer(
            "arrange",
            "Set the order" if order.unsettled else "Change the order",
            self._arrange,
            fields=Later(self._arranging_form),
            hint="" if order.unsettled else "Whoever has moved this round does not move again.",
            waiting="settle the order" if sets else "",
            primary=sets,
            rare=not order.unsettled,
        )
        if not order.unsettled and (earlier := order.back(table)):
            label = f"Go back to {turn_of(briefly(table, self._asked_again(earlier)))}"
            label += "" if earlier.round == order.round else f" in round {earlier.round}"
            yield Offer("go_back", label, partial(self._go_back, earlier), rare=True)
        yield Offer(
            "add_to_order",
            "Add someone",
            self._add,
            fields=Later(lambda: list(entrants.fields(table, order))),
            rolls=self._newcomers_roll,
            prose="Who arrives?",
            rare=True,
        )
        if order.in_play(table):
            yield Offer(
                "take_out",
                "Take someone out",
                self._take_out,
                fields=Later(lambda: [Choices("out", "Who leaves", self._options())]),
                prose="What becomes of them?",
                rare=True,
            )

    def _options(self, *, heroes: bool = True) -> list[Option]:
        table = self.table
        some = (each for each in self.order.in_play(table) if heroes or not each.hero(table))
        return [Option(str(each.id), each.called(table)) for each in some]

    def _next_round(self, values: Values, dice: Dice) -> Custom:
        table, order = self.table, self.order.next_round()
        if not self._rolls_each_round:
            order = order.but(rolled="once") if order.rolled == "each_round" else order
            return self.keep(table.say(f"Round {order.round}.", role=Role.OPENING), order)
        table, order = initiative.for_all(table, order, dice)
        return self.keep(say_order(table, order, f"Round {order.round}.", Role.CLOSING), order)

    def _settled(self, table: Custom, order: Order, lead: str) -> Custom:
        """Whoever was skipped has another chance, at their new place."""
        able = {each.id for each in order.entrants if each.can_move(table)}
        moved = tuple(n for n in order.moved if n in able)
        order = order.but(unsettled="", moved=moved, recalled=None)
        return self.keep(say_order(table, order, lead), order)

    def _roll(self, values: Values, dice: Dice) -> Custom:
        table, order = self.table, self.order
        if order.unsettled == "voided" and not order.by_side:  # the other rolls stand
            owed = [each for each in order.in_play(table) if each.total is None]
            rest = tuple(each for each in order.entrants if each not in owed)
            table, order = initiative.joining(table, order.but(entrants=rest), owed, dice)
        else:
            table, order = initiative.for_all(table, order, dice)
        if order.rolled == "never":
            order = order.but(rolled="once")
        return self._settled(table, order, "The GM rolls for the order.")

    def _arranging_form(self) -> Layout:
        table, order = self.table, self.order
        if order.by_side:
            first = "party" if order.entrants and order.entrants[0].party else "others"
            allies = [str(e.id) for e in order.in_play(table) if e.party and not e.hero(table)]
            options = self._options(heroes=False)
            sides = Choices("allies", "On the party’s side", options=options, initial=allies)
            goes = Choice("first", "Who goes first", options=_SIDES, initial=first, radio=True)
            return [goes, sides] if options else [goes]
        places = [
            Number(f"place_{each.id}", each.called(table), high=MOST_ENTRANTS, initial=at)
            for at, each in enumerate(order.in_play(table), 1)
        ]
        hint = "To move someone, type their new place. The rest make room."
        return [Group("", places, layout="grid", hint=hint)]

    def _arrange(self, values: Values, dice: Dice) -> Custom:
        table, order = self.table, self.order
        if order.by_side:
            allies = values.many("allies")
            sided = (
                each.but(party=bool(each.hero(table)) or str(each.id) in allies)
                for each in order.entrants
            )
            order = order.but(entrants=tuple(sided))
            order = order.with_first(party=values.text("first") == "party")
        else:
            order = order.but(entrants=self._placed(values))
        if order == self.order and not order.unsettled:
            raise Refusal("That is already the order.")
        return self._settled(table, order, f"The GM sets round {order.round}.")

    def _placed(self, values: Values) -> tuple[Entrant, ...]:
        here = self.order.in_play(self.table)
        asked = [(values.number(f"place_{e.id}"), at, e) for at, e in enumerate(here, 1)]
        placed = [each for place, at, each in asked if place == at]
        least = 0
        for place, _, each in sorted(found for found in asked if found[0] != found[1]):
            least = max(place, least + 1)
            placed.insert(least - 1, each)
        return (*placed, *(each for each in self.order.entrants if each not in here))

    def _asked_again(self, earlier: Order) -> list[Entrant]:
        """Not those of their side who have yet to move anyway."""
        up = [each for each in earlier.up if each.can_move(self.table)]
        return [e for e in up if earlier.round < self.order.round or e.id in self.order.moved]

    def _go_back(self, earlier: Order, values: Values, dice: Dice) -> Custom:
        up = self._asked_again(earlier)
        sentence = f"The GM goes back to {{}}, in round {earlier.round}."
        return self.keep(say_of(self.table, up, sentence, Role.NEWS), earlier)

    @property
    def _newcomers_roll(self) -> bool:
        order = self.order
        return self._can_roll and order.rolled != "never" and not order.by_side

    def _add(self, values: Values, dice: Dice) -> Custom:
        table, order = self.table, self.order
        new = entrants.chosen(table, order, values)
        order = order.but(entered=order.entered + len(new))
        if self._newcomers_roll:
            table, order = initiative.joining(table, order, new, dice)
        else:
            order = order.but(entrants=(*order.entrants, *new))
            order = order.with_first(party=order.entrants[0].party) if order.by_side else order
        if not order.unsettled:  # whoever's place has gone by waits for the next round
            ids, up = [each.id for each in order.entrants], self.order.up
            passed = ids[: ids.index(up[0].id)] if up else ids
            order = order.but(moved=(*(e.id for e in new if e.id in passed), *order.moved))
        return self.keep(say_of(table, new, "Into the turn order: {}.", Role.NEWS), order)

    def _take_out(self, values: Values, dice: Dice) -> Custom:
        order = self.order
        out = [each for each in order.entrants if str(each.id) in values.many("out")]
        if not out:
            raise Refusal("Tick whoever leaves.", "out")
        order = order.but(entrants=tuple(each for each in order.entrants if each not in out))
        table = say_of(self.table, out, "Out of the turn order: {}.", Role.NEWS)
        return self.keep(table, order.but(played=True))
