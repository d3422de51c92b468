"""Who stores what, and one account's own quota."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from games.refusal import Refusal
from pbp.accounts.models import User
from pbp.limits import quota
from pbp.limits.models import Storage
from pbp.web.admin.read_only import ReadOnly, Task, links_to


def _column(kind: str) -> Any:
    name = f"of_{kind or 'all'}"

    @admin.display(description=kind or "in all", ordering=f"-{name}")
    def column(user: Storage) -> str:
        return quota.in_mb(getattr(user, name))

    column.__name__ = name
    return column


def _set_quota(request: HttpRequest, user: Storage, typed: str) -> str:
    number = typed.upper().removesuffix("MB").replace(",", "").replace(" ", "")
    if not (number.isascii() and number.isdigit() and len(number) < 10 and int(number)):
        raise Refusal("Give a whole number of megabytes above 0, such as 5000.")
    User.objects.filter(pk=user.pk).update(quota_mb=int(number))
    return f"{user} may store {int(number):,} MB."


def _usual_quota(request: HttpRequest, user: Storage) -> str:
    User.objects.filter(pk=user.pk).update(quota_mb=None)
    return f"{user} may store {quota.quota_mb(None):,} MB, as others do."


_KINDS = ["", *quota.KINDS]
_COLUMNS = [_column(kind) for kind in _KINDS]


@admin.register(Storage)
class StorageAdmin(ReadOnly):
    list_display = ["username", "allowed", *_COLUMNS]
    sortable_by = ["username", *_COLUMNS]
    fields = ["account", "allowed", *_COLUMNS]
    readonly_fields = _COLUMNS
    search_fields = ["username"]
    tasks = [
        Task(
            "quota",
            "Change the quota",
            "For this account alone, in place of the site’s. A smaller one deletes nothing.",
            _set_quota,
            question="Megabytes",
        ),
        Task(
            "usual",
            "Give the site’s quota",
            "The account goes back to the quota in PBP_QUOTA_MB.",
            _usual_quota,
            lambda user: user.quota_mb,
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Storage]:
        totals = {f"of_{kind or 'all'}": quota.stored(kind) for kind in _KINDS}
        return Storage.objects.annotate(**totals)

    def get_ordering(self, request: HttpRequest) -> tuple[str, ...]:
        return "-of_all", "pk"

    @admin.display(description="Quota")
    def allowed(self, user: Storage) -> str:
        return f"{quota.quota_mb(user.quota_mb):,} MB"

    def account(self, user: Storage) -> str:
        return links_to([(User(pk=user.pk), user.username, "")])
