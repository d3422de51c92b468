"""Splitting the party, and bringing it together again."""

from __future__ import annotations

from collections.abc import Collection

from games.fields import fold
from games.refusal import Refusal
from pbp import ledger, state
from pbp.actions.characters import party_size
from pbp.actions.play import record
from pbp.actions.posts import posting
from pbp.actions.threads import starting
from pbp.actions.threads.readers import lacks_open_thread
from pbp.actions.waits import steps
from pbp.campaigns.models import Party
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.queries.scene import main_thread
from pbp.threads.models import Thread


def _new_party(act: Act, name: str) -> Party:
    parties = act.campaign.parties.all()
    if fold(name) in {fold(party.name) for party in parties}:
        raise Refusal(f"There is already a party called {name}.", "name")
    return Party.objects.create(
        campaign=act.campaign,
        number=ledger.next_number(parties),
        name=name,
        state=state.stored(act.campaign.rulebook.party_type()),
    )


def _open_scene(act: Act, party: Party) -> Thread | None:
    thread = main_thread(act.campaign, party)
    return thread if thread.party_id == party.pk else None


@ledger.records(Verb.REGROUP, gm=True)
def regroup(
    act: Act, characters: Collection[int], scenes: Collection[int], to: Party | None, name: str = ""
) -> None:
    """Move characters and scenes to a party, or with none given, to a new one of this name."""
    party = to or _new_party(act, name)
    ticked = act.campaign.characters.filter(number__in=characters)
    movers = list(ticked.exclude(party=party).order_by("number"))
    ticked_scenes = act.campaign.threads.filter(number__in=scenes)
    threads = list(ticked_scenes.exclude(party=party).order_by("number"))
    if not movers and not threads:
        raise Refusal("Tick a character or a scene that is not already in that party.")
    party_size.check(party, sum(not who.npc and who.status == who.Status.ACTIVE for who in movers))
    # Found first, or a scene that comes with them could be taken for the party's own.
    meeting = _open_scene(act, party)
    origins = [(who.party, who) for who in movers]
    left = {each.party for each in movers} | {each.party for each in threads}
    for who in movers:
        if wait := steps.binding(act).filter(who=who.name, thread__party=who.party).first():
            raise Refusal(f"A test is waiting for {wait}. Finish it or call it off first.")
        act.set(who, party=party)
    for thread in threads:
        if thread.procedures.filter(open=True).exists():
            raise Refusal(f"A test is open in “{thread}”. Finish it or call it off first.")
        act.set(thread, party=party)
    for old in filter(lacks_open_thread, left):
        raise Refusal(f"“{old}” would be left with no thread that is open to all.")
    if lacks_open_thread(party):
        starting.add(act, party.name, party)
    if movers:
        arrivals = (f"{who.name} is now with “{party}”." for who in movers)
        posting.announce(act, meeting or main_thread(act.campaign, party), *arrivals)
    for old in sorted(left, key=lambda each: each.number):
        # Their players last read there, and would otherwise go on writing there.
        gone = [f"{who.name} has gone to “{party}”." for was, who in origins if was == old]
        if gone and (scene := _open_scene(act, old)):
            posting.announce(act, scene, *gone)
    record.refresh(act)
    act.noticed_by()
    act.done(f"Moved {', '.join(map(str, [*movers, *threads]))} to “{party}”", party.number)
