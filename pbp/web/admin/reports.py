from dataclasses import replace

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.text import Truncator

from pbp.access.notebook import hidden_by_host
from pbp.actions.maps import showing
from pbp.actions.pages import removing
from pbp.actions.posts import reports
from pbp.ledger import Submission
from pbp.moderation.models import Report
from pbp.web.admin.read_only import ReadOnly, Task, links_to
from pbp.web.admin.threads import HIDE, RESTORE, is_restorable


def _close(request: HttpRequest, report: Report, outcome: str) -> str:
    """It bypasses the ledger, as filing the report did, since the GMs read its events."""
    if Report.objects.filter(pk=report.pk, open=True).update(open=False, outcome=outcome):
        text = f"The site’s host has closed your report: {outcome}"
        reports.tell_reporter(report, text, timezone.now())
    return "The report is closed."


def _hide(request: HttpRequest, report: Report, reason: str) -> str:
    if report.page:
        removing.hide_page(Submission(report.campaign), report.page, reason)
    if report.map:
        showing.take_down(Submission(report.campaign), report.map, reason)
    return f"The {report.about} is hidden."


def _restore(request: HttpRequest, report: Report) -> str:
    if report.page:
        removing.restore_page(Submission(report.campaign), report.page)
    if report.map:
        showing.restore(Submission(report.campaign), report.map)
    return f"The {report.about} is restored."


@admin.register(Report)
class ReportAdmin(ReadOnly):
    shown = Q(for_host=True)
    list_display = ["created", "campaign", "reporter", "complaint", "open"]
    list_filter = ["open"]
    list_select_related = ["campaign", "reporter"]
    search_fields = ["campaign__slug", "reporter__name"]
    search_help_text = "A campaign’s slug, or a reporter’s name."
    fields = [
        *("created", "campaign", "reporter", "about", "reason"),
        *("author", "quoted", "rolls", "outcome"),
    ]
    tasks = [
        replace(
            HIDE,
            run=lambda request, report, reason: HIDE.run(request, report.post, reason),
            offered=lambda report: report.post and HIDE.offered(report.post),
        ),
        replace(
            RESTORE,
            run=lambda request, report: RESTORE.run(request, report.post),
            offered=lambda report: report.post and is_restorable(report.post),
        ),
        Task(
            "hide-page",
            "Hide the page",
            "Only its author and the GMs can then read it, and they are given your reason.",
            _hide,
            lambda report: report.page and report.state != "hidden",
            question="Reason",
        ),
        Task(
            "restore-page",
            "Restore the page",
            "It shows again, to those who could read it.",
            _restore,
            lambda report: report.page and hidden_by_host(report.page),
        ),
        Task(
            "hide-map",
            "Take the map down",
            "Only the GMs can then see it, and they are given your reason.",
            _hide,
            lambda report: report.map and report.state == "live",
            question="Reason",
        ),
        Task(
            "restore-map",
            "Restore the map",
            "It shows again, to those who could see it.",
            _restore,
            lambda report: report.map and report.state == "hidden",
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
        seat = report.author
        if seat is None or seat.user is None:
            imported = report.post.byline if report.post and report.post.imported else ""
            return seat.name if seat else imported or "The table"
        return links_to([(seat.user, seat.name, seat.get_role_display())])

    def rolls(self, report: Report) -> str:
        entries = report.post.entries.order_by("n") if report.post else ()
        return links_to((entry, entry, "") for entry in entries)
