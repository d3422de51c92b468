"""The recap that is written as a session closes."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import replace

from django.db import transaction

from games.refusal import Refusal
from pbp import markup
from pbp.access import Viewer
from pbp.actions.pages import writing
from pbp.campaigns.models import Event
from pbp.ledger import Submission
from pbp.notebook.models import Page
from pbp.queries.page_sources import Source
from pbp.queries.pages import newest_seen


def add(by: Submission, session: int, text: str) -> None:
    """It follows any that the session has, as after an undone close, so neither text is lost."""
    viewer, text = Viewer(by.campaign, by.seat), markup.normalise(text).strip()
    if not text:
        return
    if not 0 < session <= by.campaign.session:
        raise Refusal("There is no such session. Reload the page.")
    blank = writing.blank(viewer, Page.Kind.RECAP, session=session)
    page = writing.existing(blank) or blank
    if page.state != Page.State.LIVE:
        raise Refusal(f"The recap of session {session} was removed. Restore it to add to it.")
    last = newest_seen(viewer, page)
    earlier = Source(viewer, last).text
    if f"\n{text}\n" in f"\n{earlier}\n":  # it was sent before
        return
    whole = text if text.startswith(earlier) else f"{earlier}\n\n{text}"
    # The close has the form's own token.
    once = by.once and hashlib.sha256(f"recap {by.once}".encode()).hexdigest()
    try:
        writing.save(
            replace(by, once=once), page, writing.Edit(whole, base=last.key if last else "")
        )
    except Refusal as refusal:
        raise Refusal(f"The recap was not saved. {refusal.message}") from refusal


def close_with(by: Submission, session: int, text: str, close: Callable[[], Event]) -> Event:
    """Both or neither. The recap goes first, since no refusal may follow the close's dice."""
    with transaction.atomic():
        if session == by.campaign.session:
            add(by, session, text)
        return close()
