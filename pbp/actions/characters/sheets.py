"""Making characters and editing their sheets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from games import core
from games.fields import fold
from games.refusal import Refusal
from games.results import Role
from pbp import access, audience, ledger, links, state
from pbp.actions.characters import npcs, party_size, squads
from pbp.actions.notices.giving import other_gms, tell
from pbp.actions.play import record
from pbp.actions.posts import posting
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.merge import ConflictError, merge
from pbp.queries import sheet_history
from pbp.queries.scene import main_thread
from pbp.queries.squads import entry_of, rows_of


class SheetMoved(Refusal):
    """Play changed something that the form changed too."""


def _check_name(act: Act, name: str, but: Character | None = None) -> None:
    """Names address secrets, so two characters that one can see must not share one."""
    others = access.characters(act.viewer).exclude(pk=but.pk if but else 0)
    if fold(name) in map(fold, others.values_list("name", flat=True)):
        raise Refusal(f"There is already a character called {name}.", "name")


def _add(act: Act, name: str, sheet: core.Stored, *, npc: bool) -> Character:
    _check_name(act, name)
    npcs.check_room(act, 1)
    pending = act.campaign.approves_characters and not act.viewer.gm
    party = act.campaign.parties.earliest("number")
    if not (npc or pending):
        party_size.check(party, 1)
    character = Character.objects.create(
        campaign=act.campaign,
        number=ledger.next_number(act.campaign.characters.all()),
        name=name,
        npc=npc,
        status=Character.Status.PENDING if pending else Character.Status.ACTIVE,
        seat=None if npc else act.seat,
        party=party,
        sheet=state.stored(act.campaign.rulebook.new_sheet(sheet)),
    )
    act.added(character.sheet)
    if pending:
        tell(
            act,
            other_gms(act),
            f"{name} awaits your approval.",
            links.to("queue", act.campaign.slug),
        )
    record.refresh(act)
    act.noticed_by(audience.GMS if npc else audience.EVERYONE)
    act.done(f"Made {'the NPC ' if npc else ''}{name}", character.number)
    return character


@ledger.records(Verb.MAKE_CHARACTER)
def make_character(act: Act, name: str, sheet: core.Stored) -> None:
    _add(act, name, sheet, npc=False)


@ledger.records(Verb.MAKE_NPC, gm=True)
def make_npc(act: Act, name: str, sheet: core.Stored) -> None:
    _add(act, name, sheet, npc=True)


@ledger.records(Verb.COPY_NPC, gm=True)
def copy_npc(act: Act, original: Character) -> None:
    """A squad is copied whole."""
    entry = entry_of(original)
    npcs.add(
        act,
        entry.name,
        npcs.fresh_sheet(act.campaign.rulebook, original),
        len(entry.members),
        squad=bool(original.squad),
        orders=original.orders,
        portrait=original.portrait,
    )


@ledger.records(Verb.EDIT_SHEET)
def edit_sheet(act: Act, character: Character, name: str, base: Any, sheet: core.Stored) -> None:
    """Apply what the form changed from `base`, keeping whatever play has changed since."""
    if not act.viewer.may_edit(character):
        raise Refusal("That character is not yours to edit.")
    game, old_name = act.campaign.rulebook, character.squad or character.name
    if name != old_name and not character.squad:
        _check_name(act, name, but=character)
    current = state.stored(game.sheet_type.model_validate(character.sheet))
    try:
        merged = game.sheet_type.model_validate(merge(current, base, state.stored(sheet)))
    except (ConflictError, ValidationError) as error:
        since = "; ".join(sheet_history.edits(game, base, current, npc=character.npc))
        what = f" ({since})" if since else ""
        raise SheetMoved(
            f"The sheet changed while you were editing it{what}. Check it, then save again."
        ) from error
    changes = sheet_history.differences(game, current, state.stored(merged))
    in_public = sheet_history.differences(game, current, state.stored(merged), whole=False)
    if squads.rename(act, character, name) if character.squad else act.set(character, name=name):
        for each in (changes, in_public):
            each.insert(0, f"renamed from {old_name}")
        act.noticed_by(audience.GMS if character.npc else audience.EVERYONE)
    for_all = squads.spread(act, character, merged) or character.squad not in ("", old_name)
    record.save_sheet(act, character, merged)
    name = character.squad if for_all else character.name
    told = changes or sheet_history.edits(game, current, state.stored(merged), npc=character.npc)
    summary = f"{name}’s sheet was edited: {'; '.join(told) or 'no change'}."
    if changes and act.campaign.begun and not character.npc:
        _announce(act, character, in_public, [each for each in changes if each not in in_public])
    record.refresh(act)
    act.done(summary, character.number)


def _announce(act: Act, character: Character, in_public: list[str], hidden: list[str]) -> None:
    told = [(in_public, audience.EVERYONE)]
    told += [(hidden, record.insiders(character))] if hidden else []
    lines = [
        posting.line(
            f"{character.name}’s sheet was edited: {'; '.join(what)}.", who, role=Role.STEP
        )
        for what, who in told
        if what
    ]
    posting.add(act, main_thread(act.campaign, character.party), lines=lines)


@ledger.records(Verb.GIVE_ORDERS)
def give_orders(act: Act, character: Character, orders: Sequence[str]) -> None:
    # Orders can spend a player's points, so not even a GM gives them for another.
    if not (act.viewer.owns(character) or (act.viewer.gm and character.seat_id is None)):
        raise Refusal("Only a character's own player gives standing orders.")
    for who in rows_of(character):
        act.set(who, orders=sorted(orders))
    record.refresh(act)
    act.noticed_by(audience.of([act.seat.number]))
    act.done(f"Changed {character.squad or character.name}’s standing orders")
