"""Renaming, pinning, locking and archiving a thread."""

from __future__ import annotations

from games.refusal import Refusal
from pbp import ledger
from pbp.actions.play import record
from pbp.actions.turns import deadlines
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.threads.models import Thread

_SWITCHES = {
    "pinned": ("unpinned it", "pinned it"),
    "locked": ("unlocked it", "locked it"),
    "archived": ("took it out of the archive", "archived it"),
}


@ledger.records(Verb.ARRANGE_THREAD, gm=True, anytime=True)
def arrange_thread(act: Act, /, thread: Thread, title: str, kind: str, **switches: bool) -> None:
    archiving = switches.get("archived") and not thread.archived
    leaving_play = kind != thread.kind and kind == Thread.Kind.TALK
    if (archiving or leaving_play) and thread.procedures.filter(open=True).exists():
        raise Refusal("A test is open in this thread. Finish or cancel it first.")
    old_title, was_locked, did = thread.title, thread.locked, []
    if act.set(thread, title=title):
        did.append(f"renamed it “{title}”")
    if act.set(thread, kind=kind):
        did.append(f"moved it to {Thread.Kind(kind).label.lower()}")
    did += [_SWITCHES[name][on] for name, on in switches.items() if act.set(thread, **{name: on})]
    if was_locked and not thread.locked:
        deadlines.restart_in(act, thread)
    record.refresh(act)
    act.noticed_by(thread.audience)
    act.done(f"The thread “{old_title}”: {', '.join(did)}" if did else "", thread.number)
