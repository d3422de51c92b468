import json
import re
from datetime import datetime
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from pbp.actions.rolls.sealing import seal_roll
from pbp.ledger import Submission
from pbp.rolls.models import Entry
from pbp.web.admin.read_only import ReadOnly, Task

_PLACE = re.compile(r"(?:\S*/c/)?([\w-]+)(?:\D+(\d{1,9}))?\S*", re.ASCII)


def _seal(request: HttpRequest, entry: Entry) -> str:
    seal_roll(Submission(entry.campaign), entry)
    return f"Entry {entry.n} is sealed from everyone."


class Kind(admin.SimpleListFilter):
    """Django's own filter would read the whole log, to learn its choices or find a rare kind."""

    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("roll", "Rolls only")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(kind="roll") if self.value() else queryset


@admin.register(Entry)
class EntryAdmin(ReadOnly):
    list_display = ["__str__", "campaign", "kind", "rolls", "made"]
    list_filter = [Kind]
    list_select_related = ["campaign"]
    search_fields = ["campaign__slug__exact"]
    search_help_text = "A roll’s link, or a campaign’s whole slug and perhaps an entry’s number."
    fields = ["campaign", "n", "kind", "rolls", "time", "roller", "voided", "digest"]
    tasks = [
        Task(
            "seal",
            "Seal this roll",
            "Nobody will see its label or its dice again, nor those of its follow-ups. The log "
            "still verifies, and the game keeps the result. This cannot be undone.",
            _seal,
            lambda entry: entry.kind == "roll" and not entry.withheld,
        )
    ]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not search_term.strip():
            return queryset, False
        place = _PLACE.fullmatch(search_term.strip().lower())
        if place is None:
            return queryset.none(), False
        found = queryset.filter(campaign__slug=place[1]).order_by("-n")
        return (found.filter(n=place[2]) if place[2] else found), False

    def made(self, entry: Entry) -> datetime:
        return datetime.fromisoformat(entry.time)

    def rolls(self, entry: Entry) -> str:
        if entry.audience:
            return "Sealed by the host" if entry.withheld else "Sealed"
        rolls = json.loads(entry.body)["rolls"] if entry.kind == "roll" else []
        return "; ".join(f"{roll['label']} ({roll['notation']})".strip() for roll in rolls)
