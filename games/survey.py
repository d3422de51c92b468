"""Asking a table all that pages would, so that state which cannot be drawn is found on import."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from games import fields, moves
from games.core import AnyGame, AnyTable, Offer, Onlooker, Procedure
from games.refusal import Refusal


def sheets(game: AnyGame, table: AnyTable) -> None:
    for who in table.characters.values():
        game.sheet_view(table, who.id)
        game.facts(who.sheet)
        if game.has_hidden_fields:
            game.open_sheet_view(table, who.id)
            game.open_facts(who.sheet)
        game.hurt(table.settings, who.sheet)
        fields.prefilled(game.sheet_fields(who.sheet, npc=who.npc))
        for offer in game.offstage_offers(table, who.id):
            _form(offer)


def party(game: AnyGame, table: AnyTable) -> None:
    game.moment(table)
    game.table_facts(table)
    for offer in (*game.scene_offers(table), game.closing(table)):
        _form(offer)


def scene(game: AnyGame, table: AnyTable, gm: Onlooker) -> list[Offer]:
    """Gives the offers of its open procedures."""
    moves.settle(table)
    for onlooker in (gm, Onlooker()):
        game.status(table, onlooker)
    offers: list[Offer] = []
    for procedure in table.procedures.values():
        told(procedure, table, gm)
        procedure.stage()
        procedure.default(table)
        for onlooker in (gm, Onlooker()):
            procedure.card(table, onlooker)
        offers += procedure.offers(table)
    for offer in offers:
        if offer.primary:  # the others' forms can list every NPC, for each of many tests
            _form(offer)
    return offers


def told(procedure: Procedure, table: AnyTable, gm: Onlooker) -> None:
    """What the story asks of a procedure, open or done."""
    table = replace(table, procedures={**table.procedures, procedure.id: procedure})
    procedure.title(table)
    procedure.involved()
    procedure.linked()
    for onlooker in (gm, Onlooker()):
        for result in procedure.results(table, onlooker):
            if result.who:
                table.name(result.who)


def _form(offer: Offer) -> None:
    if offer.blocked:
        return
    answers = fields.prefilled(offer.fields)
    with suppress(Refusal):
        if offer.preview:
            offer.preview(fields.read(offer.fields, answers, narrated=True))
