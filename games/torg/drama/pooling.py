"""Moving a card from the hand to the pool, once a round and after acting."""

from collections.abc import Iterator
from functools import partial

from games.core import Dice, Offer, Place
from games.fields import Choice, Values
from games.results import Role
from games.torg.action.attempt import Attempt
from games.torg.blow import Blow
from games.torg.blows.several import SeveralBlows
from games.torg.drama import cards, deck
from games.torg.table import Round, Someone, Torg, cannot_act, change_party, change_round


def offers(table: Torg, who: Someone) -> Iterator[Offer]:
    hand, current = table.shared.hand(who.id), table.party.round
    if current and hand and who.id not in current.pooled and not cannot_act(table, who.id):
        blocked = "" if current.actions.get(who.id) else "Only after you have acted."
        yield Offer(
            "pool",
            "Pool a card",
            partial(_pool, table, who, current),
            by=who.id,
            fields=[Choice("card", "Card for your pool", options=cards.options(hand))],
            hint="It cannot be played on a roll that has already been made.",
            blocked=blocked,
            primary=not blocked,
            follows=True,
            private=True,
            place=Place.STATUS,
        )


def _pool(table: Torg, who: Someone, current: Round, values: Values, dice: Dice) -> Torg:
    card = cards.by_value(table.shared.hand(who.id))[values.text("card")]
    seen = {
        each.first_entry
        for each in table.procedures.values()
        if isinstance(each, Attempt | Blow | SeveralBlows)
        and not each.done
        and each.first_entry is not None
    }
    if seen:
        table = change_party(table, late={**table.party.late, card.tag: tuple(sorted(seen))})
    table = change_round(
        table,
        pooled=(*current.pooled, who.id),
        pooled_cards={**current.pooled_cards, who.id: card.tag},
    )
    table = deck.give(table, [card], "pools", who.id)
    text = f"{who.name} moves {card.name} to their pool."
    return table.say(text, about=[who.id], role=Role.STEP)  # the table shows every pool
