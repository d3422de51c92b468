"""Choosing who may look an NPC up."""

from __future__ import annotations

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.access import Viewer
from pbp.access.faces import faces
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.queries import squads

Face = Character.Face
_DID: dict[str, str] = {
    Face.SHOWN: "Let the whole table look up {}",
    Face.WHEN_MET: "Let those who have met {} look them up",
    Face.CONCEALED: "Concealed {} from the players",
}


def _notice(act: Act, npc: Character) -> None:
    """Only those who can look the NPC up: to anyone else, nothing has happened."""
    seats = (seat for seat in act.campaign.seats.all() if seat.active and not seat.gm)
    knowing = [seat.number for seat in seats if faces(Viewer(act.campaign, seat)).filter(pk=npc.pk)]
    act.noticed_by(audience.of(knowing))


@ledger.records(Verb.SET_FACE, gm=True, anytime=True)
def set_face(act: Act, npc: Character, face: str) -> None:
    """For its whole squad. Showing it also tells the players its present name."""
    if not npc.npc or face not in _DID:
        raise Refusal("Only an NPC can be shown or concealed.")
    rows, name = squads.rows_of(npc), npc.squad or npc.name
    _notice(act, rows[0])
    if not [who for who in rows if act.set(who, face=face)] and face != Face.SHOWN:
        return
    if face == Face.SHOWN:
        act.set(rows[0], shown_as=name)
    _notice(act, rows[0])
    act.done(_DID[face].format(name), npc.number)
