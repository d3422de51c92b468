"""What waits for the GM: reports, requests to join and new characters."""

from collections.abc import Callable
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from pbp import access, links
from pbp.access import Viewer
from pbp.access.notebook import may_restore_page
from pbp.actions.pages.removing import hide_page, restore_page
from pbp.actions.posts import removing, reports
from pbp.actions.seats import joining
from pbp.campaigns.models import Event
from pbp.moderation.models import Report
from pbp.queries.sizes import ESCAPED, PAGE_BYTES, Bytes
from pbp.web import cutting, guards, responses
from pbp.web.posts.forms import HideForm
from pbp.web.submissions import act_on_buttons, answers, submission

MOST_SHOWN = 50


def _queue_url(viewer: Viewer) -> str:
    return links.to("queue", viewer.campaign.slug)


def _may_restore(viewer: Viewer, report: Report) -> bool:
    if report.post:
        return access.may_restore_post(viewer, report.post)
    page = report.page
    return page is not None and report.state == "hidden" and may_restore_page(viewer, page)


@guards.for_gms
@require_safe
def queue(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if answer := responses.unchanged(request, viewer):
        return answer
    reported = access.reports(viewer).order_by("id")
    sizes = reported.values_list("pk", Bytes("quoted") + Bytes("reason"))
    cut = cutting.cut(request, sizes, lambda row: max(row[1] * ESCAPED, PAGE_BYTES // MOST_SHOWN))
    reported = reported.select_related("post__seat", "post__thread", "page", "writer", "reporter")
    shown = list(reported.filter(pk__in=[pk for pk, _ in cut.items]).defer("post__source"))
    context = {
        "cut": cut,
        "reports": shown,
        "restorable": [each for each in shown if _may_restore(viewer, each)],
        "requests": access.join_requests(viewer).select_related("user").order_by("id")[:MOST_SHOWN],
        "characters": access.pending_characters(viewer).select_related("seat").order_by("number"),
    }
    return responses.show(request, "gm/queue.jinja", context, partial="gm/_queue.jinja")


@guards.for_gms
@require_POST
def settle_report(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    report = get_object_or_404(access.reports(viewer, closed_too=True), key=key)
    by = submission(request, viewer)
    buttons: dict[str, Callable[[], Event]] = {"close": partial(reports.close_report, by, report)}
    form = HideForm(request.POST)
    if post := report.post:
        buttons["hide"] = lambda: removing.hide_post(by, post, **answers(form))
        buttons["restore"] = partial(removing.restore_post, by, post)
    elif page := report.page:
        buttons["hide"] = lambda: hide_page(by, page, **answers(form))
        buttons["restore"] = partial(restore_page, by, page)
    return act_on_buttons(request, buttons, _queue_url(viewer))


@guards.for_gms
@require_POST
def answer_request(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    answer = partial(joining.answer_request, submission(request, viewer), key)
    buttons = {"accept": partial(answer, welcome=True), "decline": partial(answer, welcome=False)}
    return act_on_buttons(request, buttons, _queue_url(viewer))
