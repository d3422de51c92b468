"""Spending, refunding and awarding possibilities, and their reset when a session closes."""

from collections.abc import Iterable
from functools import partial

from games import words
from games.core import Dice, Frozen, Offer, Place, Preview
from games.fields import Group, Number, Text, Values
from games.references import Who
from games.refusal import Refusal
from games.results import Role
from games.torg.drama import deck, surplus
from games.torg.drama.cards import Card
from games.torg.pool_record import MOST_POSSIBILITIES, PoolRecord, PoolStep
from games.torg.table import Someone, Torg, cannot_act, change_sheet, owe_card, tell


class Payment(Frozen):
    """A possibility, or a card, kept on record so that a void can give it back."""

    who: Who
    session: int
    card: Card | None = None
    beat: int | None = None  # when it was made
    recorded: bool = False  # it went into their pool's record, which older releases did not keep


def cannot_spend(table: Torg, who: int) -> str:
    sheet, name, cap = table.sheet(who), table.name(who), table.settings.cap
    if not sheet.stormer:
        return f"{name} is an ord, and only stormers have possibilities."
    if sheet.possibilities < 1:
        return f"{name} has no possibilities left."
    if cap is not None and sheet.spent >= cap:
        return f"{name} has reached this session’s cap of {words.possibilities(cap)}."
    return cannot_act(table, who)


def spendable(table: Torg, who: int) -> int:
    sheet, cap = table.sheet(who), table.settings.cap
    if cannot_spend(table, who):
        return 0
    return sheet.possibilities if cap is None else min(sheet.possibilities, cap - sheet.spent)


def in_hand(table: Torg, who: int) -> str:
    """For a form that spends one, which only their player and the GM see."""
    held, allowed = table.sheet(who).possibilities, spendable(table, who)
    capped = f", and this session’s cap allows {allowed} more" if 0 < allowed < held else ""
    return f"{table.name(who)} has {words.possibilities(held)}{capped}."


def _record(table: Torg, who: int) -> PoolRecord:
    sheet = table.sheet(who)
    return sheet.pool_record.brought_to(sheet.possibilities)


def _replay(table: Torg, who: int, record: PoolRecord) -> Torg:
    return change_sheet(table, who, possibilities=record.replayed(), pool_record=record.to_keep())


def _change_pool(table: Torg, who: int, step: PoolStep) -> Torg:
    """The one way that the rules change a pool, so that the record is whole."""
    return _replay(table, who, _record(table, who).adding(step))


def pay(table: Torg, who: int, procedure: int, purpose: str) -> Torg:
    sheet = table.sheet(who)
    table = _change_pool(table, who, PoolStep(change=-1, spent_on=(procedure, table.session)))
    table = change_sheet(table, who, spent=sheet.spent + 1)
    left = "" if table.characters[who].npc else f" ({sheet.possibilities - 1} left)"
    return table.say(
        f"{table.name(who)} spends a possibility {purpose}{left}.", about=[who], role=Role.STEP
    )


def gain(table: Torg, who: int, number: int, *, plea: int | None = None) -> Torg:
    return _change_pool(table, who, PoolStep(change=number, plea=plea))


def take_back_award(table: Torg, who: int, number: int, plea: int) -> Torg:
    held, name, record = table.sheet(who).possibilities, table.name(who), _record(table, who)
    if (key := record.award(plea)) is not None:
        table = _replay(table, who, record.without(key))
    elif record.cut_short:  # so it came before anything in the record
        table = _replay(table, who, record.but(start=max(0, record.start - number)))
    left = table.sheet(who).possibilities
    if left == held:
        return tell(table, who, f"{name}’s pool has been spent, refilled or set since that award.")
    return tell(table, who, f"{name} loses {words.possibilities(held - left)} (now {left}).")


def refund(table: Torg, procedure: int, payments: Iterable[Payment]) -> Torg:
    for payment in payments:
        if payment.card:
            table = return_card(table, payment.who, payment.card, payment.beat)
        else:
            table = _return_possibility(table, procedure, payment)
    return table


def _return_possibility(table: Torg, procedure: int, payment: Payment) -> Torg:
    who, settings = payment.who, table.settings
    sheet, name, record = table.sheet(who), table.name(who), _record(table, who)
    this_session = payment.session >= table.session  # later, if a close was undone
    earlier = record.but(start=min(MOST_POSSIBILITIES, record.start + 1))
    if not payment.recorded:
        # It came before anything in the record. A pool above the allowance was not refilled.
        unfilled = settings.carry_over or sheet.possibilities + sheet.spent > settings.allowance
        if this_session or unfilled:
            table = _replay(table, who, earlier)
    elif (key := record.spend(procedure, payment.session)) is not None:
        table = _replay(table, who, record.without(key))
    elif record.cut_short:  # so it too came before anything in the record
        table = _replay(table, who, earlier)
    if this_session:
        table = change_sheet(table, who, spent=max(0, sheet.spent - 1))
    if table.sheet(who).possibilities > sheet.possibilities:
        return table.say(f"{name} gets a possibility back.", about=[who])
    return tell(
        table,
        who,
        f"{name} spent that possibility in session {payment.session}, "
        "and their pool has been refilled or set since.",
    )


def return_card(table: Torg, who: int, played: Card, beat: int | None) -> Torg:
    name = table.name(who)
    for card in table.shared.discards:
        if card.key == played.key:
            table = surplus.ask(deck.give_back(table, card, who, beat))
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
        floor = 0 if table.settings.carry_over else table.settings.allowance
        step = PoolStep(at_least=floor) if pool == _refilled(table, who) else PoolStep(exactly=pool)
        table = tell(_change_pool(table, who.id, step), who.id, text, role=Role.STEP)
    for who in table.characters.values():  # those who have left play may come back
        table = change_sheet(table, who.id, spent=0)
    return table
