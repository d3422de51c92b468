"""A trade of equal numbers of cards. Nothing moves until both sides move at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from games.core import Dice, Offer, Onlooker, Place, Procedure, Secret
from games.fields import Choice, Choices, Option, Values
from games.references import Who
from games.refusal import Refusal
from games.torg.drama import cards, deck, surplus
from games.torg.drama.cards import Card, Cards
from games.torg.table import Someone, Torg, people
from games.words import count, listed


@dataclass(frozen=True, slots=True)
class TradeCard:
    summary: str
    offered: str  # these two are for the traders only
    wanted: str


class Trade(Procedure):
    kind: ClassVar[str] = "trade"
    giver: Who
    taker: Who
    offered: Cards
    wanted: str = ""  # a kind of card that must be among those given back

    def title(self, table: Torg) -> str:
        return f"A trade between {table.name(self.giver)} and {table.name(self.taker)}"

    def stage(self) -> str:
        return "answer"

    def default(self, table: Torg) -> str:
        return "no trade"

    def lapse(self, table: Torg) -> Torg:
        return self._end(table, "There is no trade.")

    def settle(self, table: Torg) -> Torg:
        taker = table.characters[self.taker]
        if taker.away or not taker.present:
            return self._end(table, f"{taker.name} is away, so there is no trade.", [taker.id])
        if not (giver := table.characters[self.giver]).present:
            return self._end(table, f"{giver.name} has left, so there is no trade.", [giver.id])
        if len(self._on_offer(table)) < len(self.offered):
            return self._end(table, "What was offered can no longer be traded.")
        return table

    def summary(self, table: Torg) -> str:
        giver, taker = table.name(self.giver), table.name(self.taker)
        return f"{giver} offers {taker} {count(len(self.offered), 'card')} in trade."

    def card(self, table: Torg, onlooker: Onlooker) -> TradeCard:
        if not onlooker.characters & {self.giver, self.taker}:
            return TradeCard(self.summary(table), "", "")
        offered = listed(card.name for card in self.offered)
        return TradeCard(self.summary(table), offered, self.wanted)

    def involved(self) -> frozenset[int]:
        return frozenset({self.giver, self.taker})

    def offers(self, table: Torg) -> Iterator[Offer]:
        held, number = deck.playable(table, self.taker), count(len(self.offered), "card")
        asked = [self.wanted] if self.wanted in cards.by_value(held) else []
        lacking = f"You have no {self.wanted} to trade." if self.wanted and not asked else ""
        yield Offer(
            "accept",
            "Trade",
            partial(self._swap, table, held),
            by=self.taker,
            fields=[
                Choices("cards", f"Give {number} back", options=cards.options(held), initial=asked)
            ],
            blocked=f"You need {number} to trade." if len(held) < len(self.offered) else lacking,
            primary=True,
            private=True,
        )
        yield Offer(
            "decline",
            "Decline",
            lambda values, dice: self._end(
                table, f"{table.name(self.taker)} declines the trade.", [self.taker]
            ),
            by=self.taker,
            waiting="answer a trade",
        )
        yield Offer(
            "cancel",
            "Withdraw",
            lambda values, dice: self._end(
                table, f"{table.name(self.giver)} withdraws the trade.", [self.giver]
            ),
            by=self.giver,
            rare=True,
        )

    def _on_offer(self, table: Torg) -> list[Card]:
        keys = {card.key for card in self.offered}
        return [card for card in deck.playable(table, self.giver) if card.key in keys]

    def _end(self, table: Torg, ending: str, about: Iterable[int] = ()) -> Torg:
        return table.with_procedure(self.but(done=True)).say(ending, about=about)

    def _swap(self, table: Torg, held: list[Card], values: Values, dice: Dice) -> Torg:
        given, returned = self._on_offer(table), cards.picked(held, values.many("cards"))
        giver, taker, number = table.name(self.giver), table.name(self.taker), len(self.offered)
        if not len(returned) == len(given) == number:
            raise Refusal(f"Players trade equal numbers: choose {count(number, 'card')}.", "cards")
        if self.wanted and all(card.name != self.wanted for card in returned):
            raise Refusal(f"{giver} asked for {self.wanted}.", "cards")
        table = deck.give_to_play(deck.give_to_play(table, given, self.taker), returned, self.giver)
        table = surplus.ask(table)  # a card from a pool goes to a hand, outside rounds
        both = [self.giver, self.taker]
        table = self._end(table, f"{giver} and {taker} trade {count(number, 'card')} each.", both)
        return table.say(
            f"{taker} gets {listed(card.name for card in given)}; "
            f"{giver} gets {listed(card.name for card in returned)}.",
            Secret(frozenset({self.giver, self.taker}), gm=False),
            about=both,
        )


def proposals(table: Torg, who: Someone) -> Iterator[Offer]:
    held = deck.playable(table, who.id)
    partners = [other for other in table.players if other.id != who.id and not other.away]
    if not (held and partners):
        return
    kinds = [Option("", "Anything"), *(Option(name, name) for name in table.shared.recipe)]
    yield Offer(
        "trade",
        "Offer a trade",
        partial(_propose, table, who.id, held),
        by=who.id,
        fields=[
            Choice("partner", "With", options=people(partners)),
            Choices("cards", "Give", options=cards.options(held)),
            Choice("wanted", "In return for", options=kinds),
        ],
        private=True,
        place=Place.STATUS,
    )


def _propose(table: Torg, who: int, held: list[Card], values: Values, dice: Dice) -> Torg:
    offered = tuple(cards.picked(held, values.many("cards")))
    if not offered:
        raise Refusal("Choose at least one card to give.", "cards")
    trade = Trade(
        id=table.next_id,
        giver=who,
        taker=values.number("partner"),
        offered=offered,
        wanted=values.text("wanted"),
    )
    return table.with_procedure(trade).say(trade.summary(table), about=[trade.giver, trade.taker])
