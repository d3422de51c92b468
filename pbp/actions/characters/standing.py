"""Approving, retiring and handing on characters."""

from __future__ import annotations

from games.refusal import Refusal
from pbp import audience, ledger, links
from pbp.actions.characters import party_size
from pbp.actions.maps.noticing import marking, noticing
from pbp.actions.notices.giving import tell
from pbp.actions.play import record
from pbp.actions.posts import posting
from pbp.actions.waits import steps
from pbp.campaigns.models import Seat
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.naming import naming
from pbp.queries.scene import main_thread
from pbp.queries.squads import entry_of

_DID = {
    ("pending", "active"): "approved",
    ("pending", "retired"): "turned down",
    ("active", "retired"): "retired",
    ("retired", "active"): "brought back",
}


@ledger.records(Verb.SET_STANDING, gm=True)
def set_standing(act: Act, character: Character, status: str) -> None:
    """A squad's members go and come together."""
    if character.cut:
        raise Refusal(f"{character.name} has left the squad. Raise its head count instead.")
    did = _DID.get((character.status, status))
    if did is None:
        raise Refusal(f"Nothing was changed. {character.name}: {character.get_status_display()}.")
    awaited = steps.binding(act).filter(who=character.name)
    if status == Character.Status.RETIRED and awaited.exists():
        raise Refusal(f"A test is waiting for {character.name}. Finish or cancel it first.")
    if status == Character.Status.ACTIVE and not character.npc:
        party_size.check(character.party, 1)
    entry = entry_of(character)
    with noticing(act, *marking(entry.members)):
        for who in entry.members:
            act.set(who, status=status)
    record.refresh(act)
    act.noticed_by(audience.GMS if character.npc else audience.EVERYONE)
    if character.seat and character.seat != act.seat:
        page = links.to("character", act.campaign.slug, character.number)
        tell(act, [character.seat], f"The GM has {did} {character.name}.", page)
    act.done(f"{did.capitalize()} {entry.label}", character.number)


@ledger.records(Verb.HAND_CHARACTER, gm=True)
def hand_character(act: Act, character: Character, to: Seat | None) -> None:
    """Its hand of cards goes with it, so the table is told. Its old secrets stay behind."""
    if character.npc:
        raise Refusal("An NPC is always the GM’s to play.")
    if to and not (to.active and to.plays):
        raise Refusal(f"{to.name} does not have a player’s seat.", "to")
    player = to.name if to else "the GM"
    if to == character.seat:
        raise Refusal(f"{character.name} is already played by {player}.", "to")
    act.set(character, seat=to, orders=[])
    notice = naming("{} is now played by {}.", character.name, to or "the GM")
    posting.announce(act, main_thread(act.campaign, character.party), notice)
    record.refresh(act)
    if to and to != act.seat:
        tell(
            act,
            [to],
            f"{character.name} is yours to play.",
            links.to("character", act.campaign.slug, character.number),
        )
    act.done(notice, character.number)
