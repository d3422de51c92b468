"""Keeping a squad as one through an undo, though its head count may have changed since."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from games.fields import fold
from games.refusal import Refusal
from pbp import state
from pbp.campaigns.models import Campaign
from pbp.characters.models import Character
from pbp.queries import squads

Restored = Mapping[Character, Mapping[str, Any]]  # each changed row's columns, once undone


def _squads(restored: Restored) -> Iterator[tuple[Character, list[Character]]]:
    """For each squad that is touched, one of its changed members and all its rows."""
    for member in {who.squad: who for who in restored if who.squad}.values():
        yield member, squads.rows_of(member)


def latecomers(campaign: Campaign, restored: Restored) -> Iterator[tuple[Character, str, Any]]:
    """What undoing an edit must also put back, on those who have joined the squad since."""
    game = campaign.rulebook
    read = game.sheet_type.model_validate
    for model, rows in _squads(restored):
        was = restored[model]
        for who in rows:
            if who in restored:
                continue
            if "sheet" in was:
                sheet = game.following(read(who.sheet), read(model.sheet), read(was["sheet"]))
                if sheet != read(who.sheet):
                    yield who, "sheet", state.stored(sheet)
            if "squad" in was:
                yield who, "name", squads.name_in(was["squad"], who)
                yield who, "squad", was["squad"]


def check(campaign: Campaign, restored: Restored) -> None:
    for model, rows in _squads(restored):

        def then(who: Character, column: str) -> Any:
            return restored.get(who, {}).get(column, getattr(who, column))

        if len({then(who, "status") for who in rows if not then(who, "cut")}) != 1:
            raise Refusal(
                f"The squad {model.squad} has changed since. "
                "Undo the later change first, or make this one by hand."
            )
        name = then(model, "squad")
        others = campaign.characters.exclude(squad=model.squad).values_list("squad", flat=True)
        if fold(name) in map(fold, others):
            raise Refusal(f"Another squad is now called {name}.")
