"""The card that an approved action earns, followed so that a void can take it back."""

from games.core import Dice
from games.results import Role
from games.torg.drama import deck
from games.torg.drama.cards import Card
from games.torg.table import Torg, change_party, owe_card


def earn(table: Torg, who: int, action: int) -> Torg:
    table = change_party(owe_card(table, who), earning={**table.party.earning, action: who})
    return table.say(
        f"The approved action earns {table.name(who)} a card.", about=[who], role=Role.STEP
    )


def draw_owed(table: Torg, who: int, dice: Dice) -> Torg:
    owed, held = table.party.owed[who], len(table.shared.hand(who))
    actions = _undrawn(table, who)
    table = deck.draw(owe_card(_no_longer_owed(table, actions), who, -owed), who, owed, dice)
    drawn = dict(zip(actions, table.shared.hand(who)[held:], strict=False))
    return table.with_shared(table.shared.but(earned={**table.shared.earned, **drawn}))


def take_back(table: Torg, who: int, action: int) -> Torg | None:
    """None if the card has been played, traded or made up for by a refill."""
    name, earned = table.name(who), table.shared.earned
    if card := _still_held(table, who, earned.get(action)):
        rest = {number: each for number, each in earned.items() if number != action}
        table = deck.discard(table.with_shared(table.shared.but(earned=rest)), [card])
        return table.say(f"{name} discards {card.name}, the card that it earned.", about=[who])
    undrawn = _undrawn(table, who)
    # A card that an older release granted is only in the count.
    uncounted = action not in earned and table.party.owed.get(who, 0) > len(undrawn)
    if action in undrawn or uncounted:
        table = owe_card(_no_longer_owed(table, [action]), who, -1)
        return table.say(f"{name} no longer draws a card for it.", about=[who])
    return None


def forget(table: Torg) -> Torg:
    """At the end of a scene hands go back to their size, whatever they earned."""
    company, shared = {who.id for who in table.company}, table.shared
    elsewhere = {
        action: card
        for action, card in shared.earned.items()
        if any(_still_held(table, who, card) for who in shared.hands.keys() - company)
    }
    return table.with_shared(shared.but(earned=elsewhere))


def _undrawn(table: Torg, who: int) -> list[int]:
    return sorted(action for action, earner in table.party.earning.items() if earner == who)


def _no_longer_owed(table: Torg, actions: list[int]) -> Torg:
    earning = {action: who for action, who in table.party.earning.items() if action not in actions}
    return change_party(table, earning=earning)


def _still_held(table: Torg, who: int, drawn: Card | None) -> Card | None:
    for card in table.shared.hand(who) + table.shared.pool(who):
        if drawn and (card.key, card.shuffle) == (drawn.key, drawn.shuffle):
            return card
    return None
