"""Changing who may read a thread."""

from __future__ import annotations

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.access import Viewer
from pbp.actions.dice import sharing
from pbp.actions.play import record
from pbp.actions.posts import posting, secrets
from pbp.actions.waits import steps
from pbp.campaigns.models import Party
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.naming import listing, naming
from pbp.threads.models import Thread


def lacks_open_thread(party: Party) -> bool:
    """What happens to a party outside its scenes is announced where the whole table can read it."""
    needs = party.number == 1 or party.characters.filter(npc=False).exists()
    return needs and not party.threads.filter(audience=audience.EVERYONE).exists()


@ledger.records(Verb.SET_READERS, gm=True)
def set_readers(act: Act, thread: Thread, who: str) -> None:
    before = thread.audience
    if not act.set(thread, audience=who):
        act.done(f"Left the readers of “{thread.title}” as they were")
        return
    if lacks_open_thread(thread.party):
        raise Refusal(
            f"This is the last thread of “{thread.party}” that is open to all. Start another first."
        )
    for wait in steps.binding(act).filter(thread=thread).select_related("seat"):
        if wait.seat and not Viewer(act.campaign, wait.seat).sees(who):
            raise Refusal(f"A test here is waiting for {wait}. Finish it or call it off first.")
    if who:
        seats = act.campaign.seats.filter(number__in=audience.seats(who)).order_by("number")
        readers: str = listing(["the GMs", *(seat for seat in seats if not seat.gm)], " and ")
    else:
        readers = "the whole table"
    sharing.follow_readers(act, thread)
    posting.announce(act, thread, naming("This thread is now for {}.", readers))
    secrets.tell_new_readers(act, thread, before)
    record.refresh(act)
    act.noticed_by(before)
    act.done(naming("Made “{}” a thread for {}", thread.title, readers))
