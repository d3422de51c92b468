from dataclasses import replace

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.text import Truncator

from pbp.host.pages import ReadOnly, Task, page_of
from pbp.moderation.models import Report
from pbp.notices import telling
from pbp.notices.models import Notice
from pbp.threads.admin import HIDE


def _close(request: HttpRequest, report: Report, outcome: str) -> str:
    """Round the ledger, as the report came: the GMs read its events."""
    if Report.objects.filter(pk=report.pk, open=True).update(open=False, outcome=outcome):
        text = f"The site’s host has closed your report: {outcome}"
        told = Notice(
            seat=report.reporter, kind=Notice.Kind.TOLD, text=text, created=timezone.now()
        )
        telling.give([told])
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
        page = page_of(seat.user)
        return format_html('<a href="{}">{}</a> ({})', page, seat.name, seat.get_role_display())

    def rolls(self, report: Report) -> str:
        links = ((page_of(entry), entry) for entry in report.post.entries.all())
        return format_html_join(", ", '<a href="{}">{}</a>', links) or "None"
