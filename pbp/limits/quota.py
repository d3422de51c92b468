"""What an account stores, and whether it has room for more."""

from __future__ import annotations

from dataclasses import dataclass

from django.conf import settings
from django.db import connection
from django.db.models import BigIntegerField
from django.db.models.expressions import RawSQL

from games.refusal import Refusal
from pbp import markup
from pbp.limits.counting import BY_ACCOUNT, BY_SEAT, ROW

MB = 1024 * 1024
KINDS = {
    "posts": "Posts",
    "versions": "Earlier versions and deleted posts",
    "pages": "Notebook pages, with their history",
    "notes": "Private notes",
    "drafts": "Drafts",
    "uploads": "Pictures and PDFs",
    "library": "Library of NPCs",
    "records": "Records of moves, dice and sheets",
}


def _bytes_sql(kind: str = "") -> str:
    """What the `accounts_user` row in hand stores."""
    of_kind = f" AND t.kind = '{kind}'" if kind else ""
    total = "SELECT CAST(COALESCE(SUM(t.bytes), 0) AS bigint) FROM"
    return (
        f"({total} campaigns_seat s JOIN {BY_SEAT} t ON t.owner = s.id "
        f"WHERE s.user_id = accounts_user.id{of_kind}) + "
        f"({total} {BY_ACCOUNT} t WHERE t.owner = accounts_user.id{of_kind})"
    )


def stored(kind: str = "") -> RawSQL:
    """An annotation for accounts: their bytes of one of the `KINDS`, or of all."""
    return RawSQL(_bytes_sql(kind), [], BigIntegerField())


_USE = f"SELECT {_bytes_sql()}, quota_mb FROM accounts_user WHERE id = %s"


def in_mb(size: int) -> str:
    return f"{size / MB:,.1f} MB"


def quota_mb(own: int | None) -> int:
    return own or int(settings.QUOTA_MB)


@dataclass(frozen=True)
class Use:
    stored: int  # bytes
    quota_mb: int

    def __str__(self) -> str:
        return f"{in_mb(self.stored)} of {self.quota_mb:,} MB"

    def fits(self, more: int = 0) -> bool:
        return self.stored + more <= self.quota_mb * MB

    def refusal(self, advice: str = "") -> Refusal:
        return Refusal(
            f"Your account has no room for this: its storage quota is {self.quota_mb:,} MB. "
            f"{advice}To make room, discard drafts or remove pictures under Settings, Storage, "
            "or ask the site’s host for more."
        )


def use_of(user_id: int) -> Use:
    """One query, which reads a few totals for each of the account's seats."""
    with connection.cursor() as cursor:
        cursor.execute(_USE, [user_id])
        size, own = cursor.fetchone() or (0, None)
    return Use(size, quota_mb(own))


def check_room(user_id: int | None, more: int) -> None:
    """Whatever takes no more room is let through, even past the quota."""
    if user_id and more > 0 and not (use := use_of(user_id)).fits(more):
        raise use.refusal()


def size_of(prose: markup.Parsed) -> int:
    """About what it will add. Its text is stored twice, once for search."""
    parts = (ROW + len(part.html.encode()) + 2 * len(part.text.encode()) for part in prose.parts)
    return len(prose.source.encode()) + sum(parts)
