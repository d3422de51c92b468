"""Spreading an edit of one member's sheet over its squad."""

from __future__ import annotations

from games import core
from games.refusal import Refusal
from pbp import audience
from pbp.actions.characters.names import Names
from pbp.actions.play import record
from pbp.characters.models import LONGEST_SQUAD_NAME, Character
from pbp.ledger import Act
from pbp.queries import squads


def rename(act: Act, member: Character, typed: str) -> bool:
    """The form may show the squad's name or the member's. Says whether the name changed."""
    name, old = typed.removesuffix(member.name.removeprefix(member.squad)), member.squad
    if old in (typed, name):
        return False
    if len(name) > LONGEST_SQUAD_NAME:
        raise Refusal(f"A squad’s name can be {LONGEST_SQUAD_NAME} characters.", "name")
    rows = squads.rows_of(member)
    names = Names(act.campaign, but=rows)
    if names.taken_by_squad(name):
        raise Refusal(f"There is already a squad called {name}.", "name")
    for who in rows:
        if names.taken(called := squads.name_in(name, who)):
            raise Refusal(f"There is already a character called {called}.", "name")
        act.set(who, name=called, squad=name)
    act.noticed_by(audience.GMS)
    return True


def spread(act: Act, member: Character, edited: core.Stored) -> bool:
    """Call it before the member's own sheet is saved. Says whether any other changed."""
    game, changed = act.campaign.rulebook, False
    before = game.sheet_type.model_validate(member.sheet)
    for who in squads.rows_of(member):
        own = game.sheet_type.model_validate(who.sheet)
        if who != member and (sheet := game.following(own, before, edited)) != own:
            record.save_sheet(act, who, sheet)
            changed = True
    return changed
