"""Who may see or do what. Every page, search, count, mail and export starts from these."""

from pbp.access.everywhere import (
    MOST_COUNTED,
    counted,
    queues_everywhere,
    unread_everywhere,
    waits_everywhere,
)
from pbp.access.game import (
    characters,
    entries,
    is_revealable,
    library,
    may_reveal_roll,
    possible_waits,
    procedures,
    sheet_changes,
    unsealed_entries,
    waits,
)
from pbp.access.running import (
    events,
    join_requests,
    logged_events,
    pending_characters,
    recruiting,
    reports,
)
from pbp.access.seats import Viewer, outranks, seats_of, viewer
from pbp.access.story import (
    is_author,
    may_edit_post,
    may_restore_post,
    parts,
    posts,
    threads,
    versions,
)
from pbp.access.uploads import campaign_picture, may_fetch_image

__all__ = [
    "MOST_COUNTED",
    "Viewer",
    "campaign_picture",
    "characters",
    "counted",
    "entries",
    "events",
    "is_author",
    "is_revealable",
    "join_requests",
    "library",
    "logged_events",
    "may_edit_post",
    "may_fetch_image",
    "may_restore_post",
    "may_reveal_roll",
    "outranks",
    "parts",
    "pending_characters",
    "possible_waits",
    "posts",
    "procedures",
    "queues_everywhere",
    "recruiting",
    "reports",
    "seats_of",
    "sheet_changes",
    "threads",
    "unread_everywhere",
    "unsealed_entries",
    "versions",
    "viewer",
    "waits",
    "waits_everywhere",
]
