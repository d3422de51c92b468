"""Cards that are played on an action."""

from collections.abc import Iterator
from functools import partial

from games.core import Dice, Offer
from games.fields import Choice, Values
from games.results import Role
from games.torg.action import counter, last_word, outcome, rolling
from games.torg.action.attempt import Attempt
from games.torg.drama import cards, deck
from games.torg.drama.cards import KINDS, POSSIBILITY_CARDS, Card
from games.torg.table import Torg, cannot_act, is_hero, use_action

MOST_HERO_DICE = 5


def fitting(table: Torg, action: Attempt, who: int) -> set[str]:
    """The kinds of card that this character could play on the action now."""
    terms = action.terms
    if terms.who is None:
        return set()
    if not is_hero(table, terms.who):
        return set() if terms.defending else {"Opponent Fails"}
    if who != terms.who:
        return set() if who in terms.targets else {"Supporter"}
    if action.step == "failed":
        return {"Second Chance"}
    if action.step != "spend":
        return set()
    names = {name for name, kind in KINDS.items() if action.stance.attribute in kind.boosts}
    if terms.target is not None and action.damage is not None:
        names.add("Coup de Grace")
    if action.rolls[-1].notation.count("hero") < MOST_HERO_DICE:
        names.update(POSSIBILITY_CARDS)
    return names


def may_turn(table: Torg, action: Attempt) -> bool:
    """Whether anyone might still play a card on it, as far as the table can tell."""
    return any(
        deck.might_play(table, who.id, fitting(table, action, who.id), on=action.first_entry)
        for who in table.players
        if not (who.away or cannot_act(table, who.id))
    )


def offers(table: Torg, action: Attempt) -> Iterator[Offer]:
    awaited = last_word.awaited(table, action)
    hands, pools = table.shared.hands, table.shared.pools
    for who in (who for who in table.players if hands.get(who.id) or pools.get(who.id)):
        if held := deck.playable(
            table, who.id, fitting(table, action, who.id), on=action.first_entry
        ):
            yield Offer(
                "card",
                "Play a card",
                partial(_play, table, action, who.id, held),
                by=who.id,
                fields=[Choice("card", "Card", options=cards.options(held), radio=True)],
                blocked=cannot_act(table, who.id),
                primary=who.id in awaited,
                rolls=any(card.name in POSSIBILITY_CARDS for card in held),
                private=True,
                prose="What does it look like?",
            )


def foiled(table: Torg, action: Attempt, who: int, card: Card) -> Torg:
    return outcome.finish(table, action.spending(table, who, "foil", card), "foiled")


def _play(
    table: Torg, action: Attempt, who: int, held: list[Card], values: Values, dice: Dice
) -> Torg:
    card = cards.by_value(held)[values.text("card")]
    table = deck.play(table, who, card, role=Role.STEP)
    if card.name in POSSIBILITY_CARDS:
        return counter.bid(table, action, dice, card)
    if card.name == "Opponent Fails":
        return foiled(table, action, who, card)
    if card.name == "Second Chance":
        retry = action.sequel(table, action.terms).spending(table, who, "retry", card)
        if action.stance.beat == table.party.beat:
            table = use_action(table, who, -1)  # the new roll is the same action
        return outcome.finish(table, action.but(retry=retry.id), "retried").with_procedure(retry)
    action = action.spending(
        table, who, "damage" if card.name == "Coup de Grace" else "boost", card
    )
    return rolling.record(table, action.but(step="ruling") if action.step == "failed" else action)
