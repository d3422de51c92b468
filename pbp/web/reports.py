"""Reporting a post, a page or a map."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from games.refusal import Refusal
from pbp import access, links
from pbp.access import Viewer
from pbp.access.maps import maps
from pbp.access.notebook import pages
from pbp.actions.maps import reporting as map_reports
from pbp.actions.pages import reporting as page_reports
from pbp.actions.posts import reports
from pbp.queries import posts
from pbp.web import guards, responses
from pbp.web.posts.forms import ReportForm
from pbp.web.submissions import posted, submission


def _ask(
    request: HttpRequest,
    viewer: Viewer,
    send: Callable[[str, bool], None],
    *,
    about_gm: bool,
    **shown: object,
) -> HttpResponse:
    form = ReportForm(posted(request))
    if about_gm:
        del form.fields["for_host"]
    if form.is_valid():
        try:
            send(form.cleaned_data["body"], form.cleaned_data.get("for_host", True))
            messages.success(request, "Your report is sent.")
            return redirect(viewer.campaign)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    context = {"post": None, "form": form, "about_gm": about_gm, **shown}
    return responses.show(request, "posts/report.jinja", context, refused=form.is_bound)


@guards.for_seats
def report(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = get_object_or_404(access.posts(viewer).select_related("seat"), key=key)
    by = submission(request, viewer)
    return _ask(
        request,
        viewer,
        lambda reason, for_host: reports.send(by, post, reason, for_host=for_host),
        about_gm=reports.concerns_a_gm(post),
        about="post",
        post=post,
        text=posts.text_of(viewer, post),
        back=links.to("post", viewer.campaign.slug, key),
    )


@guards.for_seats
def report_page(request: HttpRequest, viewer: Viewer, page: str) -> HttpResponse:
    found, by = get_object_or_404(pages(viewer), key=page), submission(request, viewer)
    return _ask(
        request,
        viewer,
        lambda reason, for_host: page_reports.send(by, found, reason, for_host=for_host),
        about_gm=page_reports.concerns_a_gm(viewer, found),
        about="page",
        text=page_reports.text_of(viewer, found),
        back=found.url,
    )


@guards.for_seats
def report_map(request: HttpRequest, viewer: Viewer, map: str) -> HttpResponse:
    found, by = get_object_or_404(maps(viewer), key=map), submission(request, viewer)
    return _ask(
        request,
        viewer,
        lambda reason, for_host: map_reports.send(by, found, reason),
        about_gm=True,
        about="map",
        text=map_reports.text_of(viewer, found),
        back=found.url,
    )
