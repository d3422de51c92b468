"""Shuffling, drawing and moving cards. Every draw goes through the roll log."""

from collections.abc import Container, Sequence
from typing import Literal

from games.core import Dice, Secret
from games.refusal import Refusal
from games.results import Role
from games.torg.drama.cards import Card, Cards, Deck
from games.torg.table import Pooling, Round, Torg, change_party, change_round, use_action
from games.words import count, listed

SEALED = Secret(gm=False)  # a draw's face would betray what other hands hold
NONE_LEFT = "Every card of the Drama Deck is held, so there is none to draw."
NO_UNDO = "Once a card is drawn, this cannot be undone."
Zone = Literal["hands", "pools", "pleas", "subplots"]


def playable(
    table: Torg, who: int, names: Container[str] | None = None, *, on: int | None = None
) -> list[Card]:
    """In rounds only the pool can be played, and `on` a roll only what was there before its die."""
    if not table.settings.drama_deck:
        return []
    cards = table.shared.pool(who) + (() if table.party.round else table.shared.hand(who))
    in_time = (card for card in cards if on not in table.party.late.get(card.tag, ()))
    return [card for card in in_time if names is None or card.name in names]


def might_play(table: Torg, who: int, names: Container[str], *, on: int | None = None) -> bool:
    """As far as the table can tell: waiting only for a hand that fits would betray it."""
    return any(card.name in names or not card.shown for card in playable(table, who, on=on))


def poolings(table: Torg, ending: Round) -> tuple[Pooling, ...]:
    latest = (
        Pooling(who=who, beat=table.party.beat, tag=tag, actions=ending.actions.get(who, 0))
        for who, tag in sorted(ending.pooled_cards.items())
    )
    return (*ending.earlier, *latest)


def give_action_back(table: Torg, who: int) -> Torg:
    """Someone who has now not acted this round has not pooled a card either."""
    table = use_action(table, who, -1)
    current = table.party.round
    if not current or current.actions.get(who):
        return table
    tags = dict(current.pooled_cards)
    if card := _pooled(table, who, tags.pop(who, None)):
        pooled = tuple(each for each in current.pooled if each != who)
        return _unpool(change_round(table, pooled=pooled, pooled_cards=tags), who, card)
    return table


def forget_earlier_action(table: Torg, who: int, beat: int) -> Torg:
    """Its round is over, so only the card that was pooled after it can come back."""
    earlier = list(table.party.round.earlier if table.party.round else ())
    for place, pooling in enumerate(earlier):
        if (pooling.who, pooling.beat) == (who, beat):
            earlier[place] = pooling.but(actions=pooling.actions - 1)
            table = change_round(table, earlier=tuple(earlier))
            if pooling.actions == 1 and (card := _pooled(table, who, pooling.tag)):
                return _unpool(table, who, card)
    return table


def _pooled(table: Torg, who: int, tag: str | None) -> Card | None:
    return next((card for card in table.shared.pool(who) if card.tag == tag), None)


def _unpool(table: Torg, who: int, card: Card) -> Torg:
    late = {tag: rolls for tag, rolls in table.party.late.items() if tag != card.tag}
    table = give(change_party(table, late=late), [card], "hands", who)
    return table.say(f"{card.name} goes back to {table.name(who)}’s hand.", about=[who])


def give(table: Torg, cards: Sequence[Card], zone: Zone, who: int) -> Torg:
    deck = _without(table.shared, cards)
    holdings = getattr(deck, zone)
    arriving = tuple(cards) if zone == "hands" else _shown(cards)
    holdings = {**holdings, who: holdings.get(who, ()) + arriving}
    return _unseal(table.with_shared(deck.but(**{zone: holdings})))


def give_to_play(table: Torg, cards: Sequence[Card], who: int) -> Torg:
    return give(table, cards, "pools" if table.party.round else "hands", who)


def give_back(table: Torg, card: Card, who: int, played_at: int | None) -> Torg:
    """A card that was played before these rounds began would be in the hand by now."""
    current = table.party.round
    if current and played_at is not None and played_at <= table.party.beat - current.number:
        return give(table, [card], "hands", who)
    return give_to_play(table, [card], who)


def discard(table: Torg, cards: Sequence[Card]) -> Torg:
    deck = _without(table.shared, cards)
    return _unseal(table.with_shared(deck.but(discards=deck.discards + _shown(cards))))


def shed(table: Torg, who: int, cards: Sequence[Card]) -> Torg:
    names = listed(card.name for card in cards)
    return discard(table, cards).say(f"{table.name(who)} discards {names}.", about=[who])


def play(
    table: Torg,
    who: int,
    card: Card,
    effect: str = "",
    *,
    about: Sequence[int] = (),
    role: Role = Role.NEWS,
) -> Torg:
    """`about` holds anyone whom `effect` names."""
    return discard(table, [card]).say(
        f"{table.name(who)} plays {card.name}: {effect or card.effect}.",
        about=[who, *about],
        role=role,
    )


def shuffle(table: Torg) -> Torg:
    """The order is published as a rule, since a list of what is left would betray the hands."""
    deck = table.shared
    held = {card.key for card in deck.held}
    number = deck.shuffles + 1
    pile = tuple(
        Card(name=name, serial=serial, shuffle=number)
        for name, copies in deck.recipe.items()
        for serial in range(copies)
        if (name, serial) not in held
    )
    order = ", ".join(f"{name} ×{copies}" for name, copies in deck.recipe.items() if copies)
    table = table.with_shared(deck.but(shuffles=number, pile=pile, discards=(), flipped=()))
    return _unseal(table).say(
        f"Shuffle {number} of the Drama Deck.\nEach draw counts along this order, "
        f"skipping the cards that are held or already drawn: {order}.",
        role=Role.STEP,
    )


def can_draw(deck: Deck) -> bool:
    if deck.pile:
        return True
    held = sum(card.serial < deck.recipe.get(card.name, 0) for card in deck.held)
    return held < sum(deck.recipe.values())


def draw(table: Torg, who: int, number: int, dice: Dice) -> Torg:
    """Draw into a hand, as many of `number` as the deck can give."""
    drawn: list[str] = []
    while len(drawn) < number and can_draw(table.shared):
        table, card = _cut(table, dice, f"A card for {table.name(who)}")
        table = give(table, [card], "hands", who)
        drawn.append(card.name)
    if not drawn:
        return table
    name = table.name(who)
    table = table.say(f"{name} draws {count(len(drawn), 'card')}.", about=[who], role=Role.STEP)
    return table.say(
        f"{name} drew {listed(drawn)}.", Secret(frozenset({who}), gm=False), about=[who]
    )


def refill(table: Torg, who: int, dice: Dice) -> Torg:
    return draw(table, who, table.settings.hand - len(table.shared.hand(who)), dice)


def flip(table: Torg, dice: Dice) -> tuple[Torg, Card]:
    if not can_draw(table.shared):
        raise Refusal(NONE_LEFT)
    table, card = _cut(table, dice, "The round’s card")
    deck = _without(table.shared, [card])
    return _unseal(table.with_shared(deck.but(flipped=deck.flipped + _shown([card])))), card


def _cut(table: Torg, dice: Dice, label: str) -> tuple[Torg, Card]:
    if not table.shared.pile:
        table = shuffle(table)
    deck = table.shared
    rolled = dice.roll(
        f"1d{len(deck.pile)}", label=label, working=f"Shuffle {deck.shuffles}", secret=SEALED
    )
    table = table.with_shared(deck.but(draws={**deck.draws, rolled.entry: deck.shuffles}))
    return table, deck.pile[rolled.faces[0] - 1]


def _shown(cards: Sequence[Card]) -> Cards:
    return tuple(card.but(shown=True) for card in cards)


def _without(deck: Deck, cards: Sequence[Card]) -> Deck:
    keys = {card.key for card in cards}

    def rest(pile: Cards) -> Cards:
        return tuple(card for card in pile if card.key not in keys)

    zones = {
        zone: {who: rest(pile) for who, pile in getattr(deck, zone).items()}
        for zone in ("hands", "pools", "pleas", "subplots")
    }
    return deck.but(pile=rest(deck.pile), discards=rest(deck.discards), **zones)


def _unseal(table: Torg) -> Torg:
    """Shuffles open in order: a later one's faces would betray a card kept from an earlier one."""
    deck = table.shared
    in_use = deck.shuffles if deck.pile else deck.shuffles + 1
    through = min([in_use, *(card.shuffle for card in deck.held if not card.shown)]) - 1
    if through <= deck.unsealed:
        return table
    entries = [entry for entry, number in deck.draws.items() if deck.unsealed < number <= through]
    return table.with_shared(deck.but(unsealed=through)).unsealing(entries)
