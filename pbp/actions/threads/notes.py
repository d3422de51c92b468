"""Pinning notes to a thread."""

from __future__ import annotations

from pbp import ledger
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.threads.models import Thread


@ledger.records(Verb.PIN_NOTES, gm=True)
def pin_notes(act: Act, thread: Thread, notes: str, html: str) -> None:
    act.set(thread, notes=notes, notes_html=html)
    act.noticed_by(thread.audience)
    act.done(f"{'Changed' if html else 'Removed'} the pinned notes of “{thread.title}”")
