"""Making a move: the one path from an offer to a new table, for the site and the tests alike."""

from __future__ import annotations

from dataclasses import replace

from games import fields
from games.core import AnyTable, Dice, Offer
from games.refusal import Refusal


def play(offer: Offer, answers: fields.Answers, dice: Dice, *, narrated: bool = False) -> AnyTable:
    if offer.blocked:
        raise Refusal(offer.blocked)
    values = fields.read(offer.fields, answers, narrated=narrated)
    # A program written for release 0.1 sends bare answers, and then the steps that it knows.
    values = replace(values, stepwise=not isinstance(answers, fields.Returned))
    return settle(offer.run(values, dice))


def settle(table: AnyTable) -> AnyTable:
    """Let every open procedure go on as far as it can with nobody's click."""
    while True:
        before = table
        for number in list(table.procedures):
            if not table.procedures[number].done:
                table = table.procedures[number].settle(table)
        if table.procedures == before.procedures:
            return table
