"""Making a move: the one path from an offer to a new table, for the site and the tests alike."""

from __future__ import annotations

from games import fields
from games.core import AnyTable, Dice, Offer
from games.refusal import Refusal


def play(offer: Offer, answers: fields.Answers, dice: Dice, *, narrated: bool = False) -> AnyTable:
    if offer.blocked:
        raise Refusal(offer.blocked)
    return settle(offer.run(fields.read(offer.fields, answers, narrated=narrated), dice))


def settle(table: AnyTable) -> AnyTable:
    """Let every open procedure go on as far as it can with nobody's click."""
    while True:
        before = table
        for number in list(table.procedures):
            if not table.procedures[number].done:
                table = table.procedures[number].settle(table)
        if table.procedures == before.procedures:
            return table
