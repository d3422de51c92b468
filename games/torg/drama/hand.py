"""What a player does with their cards, apart from playing them on an action or a blow."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from games.core import Dice, Offer, Place
from games.fields import Choice, Choices, Layout, Option, Text, Values
from games.refusal import Refusal
from games.torg import rounds
from games.torg.drama import cards, deck, earning, glory, pooling, surplus, trade
from games.torg.drama.cards import KINDS, POSSIBILITY_CARDS, Card
from games.torg.drama.plea import Plea
from games.torg.table import (
    Someone,
    Torg,
    cannot_act,
    change_party,
    change_round,
    people,
    tallied,
)
from games.words import because, count

_ON_ACTIONS = {
    *(name for name, kind in KINDS.items() if kind.boosts),
    *POSSIBILITY_CARDS,
    "Supporter",
    "Coup de Grace",
    "Second Chance",
    "Opponent Fails",
}
_WISH = Text("wish", "What you hope for", limit=500)
_SEIZE = Choice(
    "choice",
    "This round’s card",
    options=(Option("keep", "Keep it for the next round"), Option("flip", "Flip another now")),
    radio=True,
)

_private = partial(Offer, place=Place.STATUS, private=True)


def offers(table: Torg, who: Someone) -> Iterator[Offer]:
    yield from _draws(table, who)
    yield from pooling.offers(table, who)
    yield from surplus.offers(table, who)
    held = deck.playable(table, who.id)
    for card in {card.name: card for card in held if card.name not in _ON_ACTIONS}.values():
        offer = _play_offer(table, who, card)
        yield replace(offer, blocked=cannot_act(table, who.id) or offer.blocked)
    yield from trade.proposals(table, who)


def _draws(table: Torg, who: Someone) -> Iterator[Offer]:
    if owed := table.party.owed.get(who.id):
        can = deck.can_draw(table.shared)
        yield Offer(
            "draw",
            f"Draw {count(owed, 'card')}",
            lambda values, dice: surplus.ask(earning.draw_owed(table, who.id, dice)),
            by=who.id,
            hint=deck.NO_UNDO,
            blocked="" if can else deck.NONE_LEFT,
            primary=True,
            follows=True,
            rolls=True,
            place=Place.STATUS,
        )
    if who.id in table.party.rallied:
        hand = cards.options(table.shared.hand(who.id))
        yield _private(
            "rally",
            "Rally: discard and refill",
            partial(_refresh, table, who),
            by=who.id,
            fields=[Choices("cards", "Discard", options=hand)] if hand else [],
            hint=deck.NO_UNDO,
            rolls=True,
        )


def _refresh(table: Torg, who: Someone, values: Values, dice: Dice) -> Torg:
    chosen = cards.picked(table.shared.hand(who.id), values.many("cards"))
    table = change_party(table, rallied=tuple(n for n in table.party.rallied if n != who.id))
    return deck.refill(deck.shed(table, who.id, chosen), who.id, dice)


def _play_offer(table: Torg, who: Someone, card: Card) -> Offer:
    # A custom card's name could be anything, so its key is made from its place in the deck.
    slug = card.name.lower().replace(" ", "_")
    name = slug if card.name in KINDS else list(table.shared.recipe).index(card.name)
    draws = f" {deck.NO_UNDO}" if card.name in ("Seize Initiative", "Leadership") else ""
    offer = partial(
        _private,
        f"play_{name}",
        f"Play {card.name}",
        by=who.id,
        hint=f"{card.effect[0].upper()}{card.effect[1:]}.{draws}",
        prose="What does it look like?",
    )
    no_round = "" if table.party.round else "This card is played in rounds."
    match card.name:
        case "Haste":
            return offer(partial(_haste, table, who, card), blocked=no_round)
        case "Seize Initiative":
            run = partial(_seize, table, who, card)
            return offer(run, fields=[_SEIZE], blocked=no_round, rolls=True)
        case "Rally":
            return offer(partial(_rally, table, who, card))
        case "Master Plan":
            top = table.shared.discards[-1:]
            return offer(
                partial(_master_plan, table, who, card),
                fields=[Choice("card", "Take", options=cards.options(top), radio=True)],
                blocked="" if top else "No card has been discarded.",
            )
        case "Leadership":
            run = partial(_lead, table, who, card)
            return offer(run, fields=_gift_fields(table, who, card), rolls=True)
    inglorious = card.name == "Glory" and table.party.glory is None
    return offer(
        partial(_plead, table, who, card),
        fields=[_WISH],
        blocked="Glory needs a die total of 60 or more in this scene." if inglorious else "",
    )


def _haste(table: Torg, who: Someone, card: Card, values: Values, dice: Dice) -> Torg:
    hastes = table.party.round.hastes if table.party.round else {}
    return change_round(deck.play(table, who.id, card), hastes=tallied(hastes, who.id, 1))


def _seize(table: Torg, who: Someone, card: Card, values: Values, dice: Dice) -> Torg:
    current = table.party.round
    if values.text("choice") == "keep" or not current:
        table = deck.play(table, who.id, card, "this round’s card serves the next round too")
        return change_round(table, kept=True)
    table = deck.play(table, who.id, card, "another card is flipped")
    return rounds.flip(table, current, dice, again=False)


def _rally(table: Torg, who: Someone, card: Card, values: Values, dice: Dice) -> Torg:
    everyone = tuple(player.id for player in table.players)
    return change_party(deck.play(table, who.id, card), rallied=everyone)


def _master_plan(table: Torg, who: Someone, card: Card, values: Values, dice: Dice) -> Torg:
    taken = table.shared.discards[-1]
    table = deck.give_to_play(table, [taken], who.id)
    return surplus.ask(deck.play(table, who.id, card, f"takes {taken.name}"))


def _giftable(table: Torg, who: Someone, played: Card) -> dict[str, Card]:
    held = table.shared.hand(who.id) + table.shared.pool(who.id)
    return cards.by_value(card for card in held if card.key != played.key)


def _gift_fields(table: Torg, who: Someone, played: Card) -> Layout:
    allies = people(ally for ally in table.players if ally.id != who.id)
    gifts = [Option("", "None"), *cards.options(_giftable(table, who, played).values())]
    return [
        field
        for nth in (("first", "second") if allies else ())
        for field in (
            Choice(nth, f"The {nth} card to give", options=gifts),
            Choice(f"{nth}_to", f"Who gets the {nth}", options=allies),
        )
    ]


def _lead(table: Torg, who: Someone, card: Card, values: Values, dice: Dice) -> Torg:
    held = _giftable(table, who, card)
    if values.text("first") and values.text("first") == values.text("second"):
        raise Refusal("Choose two different cards.", "second")
    table = deck.play(table, who.id, card)
    for nth in ("first", "second"):
        if gift := held.get(values.text(nth)):
            ally = values.number(f"{nth}_to")
            table = deck.give(table, [gift], "pools", ally)
            table = table.say(f"{gift.name} goes to {table.name(ally)}’s pool.", about=[ally])
    return deck.refill(table, who.id, dice)


def _plead(table: Torg, who: Someone, card: Card, values: Values, dice: Dice) -> Torg:
    plea = Plea(id=table.next_id, who=who.id, played=card, wish=values.text("wish"))
    if card.name == "Glory":
        table, plea = glory.play(table, plea.id, who.id, card), plea.but(recorded=True)
    table = deck.give(table, [card], "pleas", who.id).with_procedure(plea)
    return table.say(because(f"{who.name} plays {card.name} to the GM", plea.wish), about=[who.id])
