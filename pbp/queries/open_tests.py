"""All of a campaign's open procedures, loaded at once."""

from __future__ import annotations

from collections import defaultdict

from pbp.campaigns.models import Campaign, Party
from pbp.play.models import Procedure
from pbp.threads.models import Thread


def by_table(campaign: Campaign, but: Thread | None = None) -> list[list[Procedure]]:
    """Grouped as scenes load them: by party and readers. `but` leaves out that thread's group.

    They share one object for each thread and party, so that a change to one is seen by all.
    """
    rows = Procedure.objects.filter(campaign=campaign, open=True)
    if but:
        rows = rows.exclude(thread__party=but.party_id, thread__audience=but.audience)
    rows = rows.select_related("thread__party").defer("thread__notes", "thread__notes_html")
    threads: dict[int, Thread] = {}
    parties: dict[int, Party] = {}
    groups: dict[tuple[int, str], list[Procedure]] = defaultdict(list)
    for row in rows.order_by("number"):
        row.thread = thread = threads.setdefault(row.thread_id, row.thread)
        thread.party = parties.setdefault(thread.party_id, thread.party)
        groups[thread.party_id, thread.audience].append(row)
    return list(groups.values())
