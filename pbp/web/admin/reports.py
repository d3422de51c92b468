from dataclasses import replace

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.text import Truncator

from pbp.actions.posts import reports
from pbp.moderation.models import Report
from pbp.web.admin.read_only import ReadOnly, Task, links_to
from pbp.web.admin.threads import HIDE, RESTORE, is_restorable


def _close(request: HttpRequest, report: Report, outcome: str) -> str:
    """It bypasses the ledger, as filing the report did, since the GMs read its events."""
    if Report.objects.filter(pk=report.pk, open=True).update(open=False, outcome=outcome):
        text = f"The site’s host has closed your report: {outcome}"
        reports.tell_reporter(report, text, timezone.now())
    return "The report is closed."


@admin.register(Report)
class ReportAdmin(ReadOnly):
    shown = Q(for_host=True)
    list_display = ["created", "campaign", "reporter", "complaint", "open"]
    list_filter = ["open"]
    list_select_related = ["campaign", "reporter"]
    search_fields = ["campaign__slug", "reporter__name"]
    search_help_text = "A campaign’s slug, or a reporter’s name."
    fields = ["created", "campaign", "reporter", "reason", "author", "quoted", "rolls", "outcome"]
    tasks = [
        replace(
            HIDE,
            run=lambda request, report, reason: HIDE.run(request, report.post, reason),
            offered=lambda report: HIDE.offered(report.post),
        ),
        replace(
            RESTORE,
            run=lambda request, report: RESTORE.run(request, report.post),
            offered=lambda report: is_restorable(report.post),
        ),
        Task(
            "close",
            "Close the report",
            "Its reporter is told the outcome. The campaign’s GMs are told nothing.",
            _close,
            lambda report: report.open,
            question="Outcome",
        ),
    ]

    def complaint(self, report: Report) -> str:
        return Truncator(report.reason).chars(120)

    def author(self, report: Report) -> str:
        seat = report.post.seat
        if seat is None or seat.user is None:
            return seat.name if seat else "The table"
        return links_to([(seat.user, seat.name, seat.get_role_display())])

    def rolls(self, report: Report) -> str:
        return links_to((entry, entry, "") for entry in report.post.entries.order_by("n"))
