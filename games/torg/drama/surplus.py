"""Discarding down to the size of a hand, which is due whenever the party is out of rounds."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

from games.core import Dice, Offer, Onlooker, Place, Procedure
from games.fields import Choices, Values
from games.refusal import Refusal
from games.results import Result
from games.torg.drama import cards, deck
from games.torg.table import Someone, Torg
from games.words import count


class Surplus(Procedure):
    kind: ClassVar[str] = "surplus"

    def title(self, table: Torg) -> str:
        return "Too many cards"

    def stage(self) -> str:
        return "discard"

    def card(self, table: Torg, onlooker: Onlooker) -> str:
        return count(table.settings.hand, "card")

    def results(self, table: Torg, onlooker: Onlooker) -> list[Result]:
        return []  # it is no part of the story

    def default(self, table: Torg) -> str:
        return "the cards are kept for now"

    def lapse(self, table: Torg) -> Torg:
        return table.with_procedure(self.but(done=True))

    def settle(self, table: Torg) -> Torg:
        return table if _awaited(table) else self.lapse(table)

    def involved(self) -> frozenset[int]:
        return frozenset()

    def offers(self, table: Torg) -> Iterator[Offer]:
        for who in _awaited(table):
            yield replace(_offer(table, who), waiting=f"discard down to {table.settings.hand}")


def _extra(table: Torg, who: int) -> int:
    if table.party.round or not table.settings.drama_deck:
        return 0
    return max(0, len(table.shared.hand(who)) - table.settings.hand)


def _awaited(table: Torg) -> list[Someone]:
    return [
        who
        for who in table.players
        if _extra(table, who.id) and not (who.away or who.sheet.damage.dead)
    ]


def _asking(table: Torg) -> bool:
    return any(isinstance(each, Surplus) and not each.done for each in table.procedures.values())


def ask(table: Torg) -> Torg:
    """To follow any move that can leave a hand too large."""
    if _asking(table) or not _awaited(table):
        return table
    return table.with_procedure(Surplus(id=table.next_id))


def offers(table: Torg, who: Someone) -> Iterator[Offer]:
    """For someone who was away, or who let the deadline pass."""
    if _extra(table, who.id) and not (_asking(table) and who in _awaited(table)):
        yield _offer(table, who)


def _offer(table: Torg, who: Someone) -> Offer:
    return Offer(
        "discard",
        f"Discard down to {table.settings.hand}",
        partial(_trim, table, who.id),
        by=who.id,
        fields=[Choices("cards", "Discard", options=cards.options(table.shared.hand(who.id)))],
        primary=True,
        private=True,
        place=Place.STATUS,
    )


def _trim(table: Torg, who: int, values: Values, dice: Dice) -> Torg:
    chosen, extra = cards.picked(table.shared.hand(who), values.many("cards")), _extra(table, who)
    if len(chosen) != extra:
        raise Refusal(f"Choose {count(extra, 'card')} to discard.", "cards")
    return deck.shed(table, who, chosen)
