"""Spending, refunding and awarding possibilities, and their reset when a session closes."""

from collections.abc import Iterable
from functools import partial

from games import words
from games.core import Dice, Frozen, Offer, Place, Preview
from games.fields import Group, Number, Text, Values
from games.refusal import Refusal
from games.torg.drama import deck, surplus
from games.torg.drama.cards import Card
from games.torg.sheet import MOST_POSSIBILITIES
from games.torg.table import Someone, Torg, cannot_act, change_sheet, owe_card, tell


class Payment(Frozen):
    """A possibility, or a card, kept on record so that a void can give it back."""

    who: int
    session: int
    card: Card | None = None


def cannot_spend(table: Torg, who: int) -> str:
    sheet, name, cap = table.sheet(who), table.name(who), table.settings.cap
    if not sheet.stormer:
        return f"{name} is an ord, and only stormers have possibilities."
    if sheet.possibilities < 1:
        return f"{name} has no possibilities left."
    if cap is not None and sheet.spent >= cap:
        return f"{name} has reached this session’s cap of {words.possibilities(cap)}."
    return cannot_act(table, who)


def pay(table: Torg, who: int, purpose: str) -> Torg:
    sheet = table.sheet(who)
    table = change_sheet(table, who, possibilities=sheet.possibilities - 1, spent=sheet.spent + 1)
    left = "" if table.characters[who].npc else f" ({sheet.possibilities - 1} left)"
    return table.say(f"{table.name(who)} spends a possibility {purpose}{left}.", about=[who])


def gain(table: Torg, who: int, number: int) -> Torg:
    pool = min(MOST_POSSIBILITIES, table.sheet(who).possibilities + number)
    return change_sheet(table, who, possibilities=pool)


def refund(table: Torg, payments: Iterable[Payment]) -> Torg:
    for payment in payments:
        who = payment.who
        if payment.card:
            table = _return_card(table, who, payment.card)
            continue
        if payment.session >= table.session:  # later, if a close was undone
            table = change_sheet(table, who, spent=max(0, table.sheet(who).spent - 1))
        elif not table.settings.carry_over:
            table = table.say(
                f"{table.name(who)} spent that possibility in session {payment.session}, "
                "and pools have been refilled since.",
                about=[who],
            )
            continue
        table = gain(table, who, 1).say(f"{table.name(who)} gets a possibility back.", about=[who])
    return table


def _return_card(table: Torg, who: int, played: Card) -> Torg:
    name = table.name(who)
    for card in table.shared.discards:
        if card.key == played.key:
            table = surplus.ask(deck.give_to_play(table, [card], who))
            return table.say(f"{name} gets {card.name} back.", about=[who])
    return owe_card(table, who).say(
        f"{played.name} has left the discards, so {name} may draw a card in its place.", about=[who]
    )


_AWARD = (
    Number("number", "Possibilities", low=-99, initial=1, hint="Below zero takes them away."),
    Text("reason", "What for"),
)


def award_offer(table: Torg, who: Someone) -> Offer:
    return Offer(
        "award",
        "Award or remove possibilities",
        partial(_award, table, who),
        about=who.id,
        fields=_AWARD,
        place=Place.CHARACTER,
    )


def _award(table: Torg, who: Someone, values: Values, dice: Dice) -> Torg:
    number, held = values.number("number"), who.sheet.possibilities
    if not number:
        raise Refusal("Give a number above zero to award, or below zero to remove.", "number")
    if held + number < 0:
        raise Refusal(f"{who.name} has only {words.possibilities(held)}.", "number")
    table = gain(table, who.id, number)
    change = f"{'gains' if number > 0 else 'loses'} {words.possibilities(abs(number))}"
    text = f"{who.name} {change} (now {table.sheet(who.id).possibilities})"
    return tell(table, who.id, words.because(text, values.text("reason")))


def closing(table: Torg) -> Offer:
    def pools(title: str, *, npc: bool) -> list[Group]:
        fields = [
            Number(
                f"pool_{who.id}",
                who.name,
                high=MOST_POSSIBILITIES,
                initial=_refilled(table, who),
                required=False,
                hint=f"Now {who.sheet.possibilities}",
            )
            for who in _stormers(table)
            if who.npc == npc
        ]
        return [Group(title, fields, layout="grid", folded=npc)] if fields else []

    return Offer(
        "close",
        "Close the session",
        partial(_close, table),
        fields=[*pools("New pools of possibilities", npc=False), *pools("NPCs’ pools", npc=True)],
        preview=lambda values: Preview(
            [_reset(table, who, values)[1] for who in _stormers(table) if not who.npc]
        ),
    )


def _stormers(table: Torg) -> list[Someone]:
    return [who for who in table.characters.values() if who.sheet.stormer and who.present]


def _refilled(table: Torg, who: Someone) -> int:
    held = who.sheet.possibilities
    return held if table.settings.carry_over else max(held, table.settings.allowance)


def _reset(table: Torg, who: Someone, values: Values) -> tuple[int, str]:
    usual, given = _refilled(table, who), values.maybe_number(f"pool_{who.id}")
    pool, held = usual if given is None else given, who.sheet.possibilities
    change = f"stay at {pool}" if pool == held else f"go from {held} to {pool}"
    override = "" if pool == usual else f" (the GM’s number, in place of {usual})"
    spent = f"; the count of {who.sheet.spent} spent returns to 0" if who.sheet.spent else ""
    return pool, f"{who.name}: possibilities {change}{override}{spent}."


def _close(table: Torg, values: Values, dice: Dice) -> Torg:
    for who in _stormers(table):
        pool, text = _reset(table, who, values)
        table = tell(change_sheet(table, who.id, possibilities=pool, spent=0), who.id, text)
    for who in table.characters.values():  # those who have left play may come back
        table = change_sheet(table, who.id, spent=0)
    return table
