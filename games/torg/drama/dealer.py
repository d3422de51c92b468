"""What the GM does with the deck: dealing, shuffling, editing and clearing the table."""

from collections.abc import Iterator
from functools import partial

from games.core import Dice, Offer, Place, Preview
from games.fields import Choice, Group, Number, Option, Text, Values, fold
from games.refusal import Refusal
from games.torg import rounds
from games.torg.drama import deck
from games.torg.table import Someone, Torg, owe_card
from games.words import because, listed

MOST_CARDS = 1000  # a draw is one die
MOST_KINDS = 60
_RESHUFFLE = Preview(
    [
        "Discards go back in, and edits take effect. Hands and pools are kept.",
        "If this unseals the last shuffle’s draws, it cannot be undone.",
    ]
)
_RECALL = Preview(["Their hand and pool are discarded, face up."])
_NEW_KIND = Group(
    "Add a kind of card",
    [
        Text("new_name", "Name", limit=40, hint="It is played to the GM, who rules."),
        Number("new_count", "Copies", initial=1, required=False),
    ],
    folded=True,
)


def offers(table: Torg) -> Iterator[Offer]:
    short = any(
        len(table.shared.hand(who.id)) < table.settings.hand and not who.sheet.damage.dead
        for who in table.players
    )
    if short and not table.party.round:
        yield rounds.status_offer(
            "deal",
            f"Fill hands to {table.settings.hand}",
            lambda values, dice: rounds.deal(table, dice),
            hint=deck.NO_UNDO,
            blocked="" if deck.can_draw(table.shared) else deck.NONE_LEFT,
            primary=not table.shared.shuffles,
            rolls=True,
        )
    if table.shared.shuffles:
        yield Offer(
            "shuffle",
            "Reshuffle the deck",
            lambda values, dice: deck.shuffle(table),
            preview=lambda values: _RESHUFFLE,
            place=Place.SETTINGS,
        )
    yield from _subplot_offers(table)
    yield _edit_offer(table)
    for who in table.heroes:
        yield from _hand_offers(table, who)


def _hand_offers(table: Torg, who: Someone) -> Iterator[Offer]:
    if who.present:
        owed = table.party.owed.get(who.id)
        yield Offer(
            "award_card",
            f"Award another card ({owed} to draw)" if owed else "Award a card",
            lambda values, dice: owe_card(table, who.id).say(
                f"{who.name} may draw a card.", about=[who.id]
            ),
            about=who.id,
            place=Place.CHARACTER,
        )
    held = table.shared.hand(who.id) + table.shared.pool(who.id)
    if held and (who.sheet.damage.dead or not who.present):
        text = f"The GM discards {who.name}’s cards: {listed(card.name for card in held)}."
        yield Offer(
            "recall",
            "Discard all their cards",
            lambda values, dice: deck.discard(table, held).say(text, about=[who.id]),
            about=who.id,
            preview=lambda values: _RECALL,
            place=Place.CHARACTER,
            rare=True,
        )


def _subplot_offers(table: Torg) -> Iterator[Offer]:
    subplots = {
        str(card.serial): (table.characters[who], card)
        for who, cards in sorted(table.shared.subplots.items())
        for card in cards
        if who in table.characters
    }

    def end(values: Values, dice: Dice) -> Torg:
        who, card = subplots[values.text("subplot")]
        text = because(f"{who.name}’s subplot is over", card.story)
        return deck.discard(table, [card]).say(text, about=[who.id])

    if subplots:
        options = [
            Option(key, because(who.name, card.story)) for key, (who, card) in subplots.items()
        ]
        fields = [Choice("subplot", "Which", options=options, radio=True)]
        yield rounds.status_offer("end_subplot", "End a subplot", end, fields=fields, rare=True)


def _edit_offer(table: Torg) -> Offer:
    counts = [
        Number(f"count_{place}", name, initial=copies)
        for place, (name, copies) in enumerate(table.shared.recipe.items())
    ]
    return Offer(
        "edit_deck",
        "Edit the Drama Deck",
        partial(_edit, table),
        fields=[Group("Copies of each card", counts, layout="grid"), _NEW_KIND],
        hint="Edits wait for the next shuffle.",
        place=Place.SETTINGS,
    )


def _edit(table: Torg, values: Values, dice: Dice) -> Torg:
    old = table.shared.recipe
    recipe = {name: values.number(f"count_{place}") for place, name in enumerate(old)}
    if new := values.text("new_name"):
        if any(fold(new) == fold(name) for name in old):
            raise Refusal(f"The deck already has {new}; change its count above.", "new_name")
        if len(old) >= MOST_KINDS:
            raise Refusal(f"A deck can have {MOST_KINDS} kinds of card.", "new_name")
        if not values.number("new_count"):
            raise Refusal(f"Say how many copies of {new} the deck has.", "new_count")
        recipe[new] = values.number("new_count")
    elif values.number("new_count") > 1:
        raise Refusal("Name the new kind of card, or clear its copies.", "new_name")
    if not 1 <= sum(recipe.values()) <= MOST_CARDS:
        raise Refusal(f"A deck holds from 1 to {MOST_CARDS:,} cards.")
    changes = [f"{name} ×{copies}" for name, copies in recipe.items() if old.get(name) != copies]
    if not changes:
        raise Refusal("Nothing was changed.")
    table = table.with_shared(table.shared.but(recipe=recipe))
    return table.say(f"From the next shuffle, the Drama Deck has {listed(changes)}.")
