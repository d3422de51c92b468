"""Reporting a post."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from games.refusal import Refusal
from pbp import access
from pbp.access import Viewer
from pbp.actions.posts import reports
from pbp.queries import posts
from pbp.web import guards, responses
from pbp.web.posts.forms import ReportForm
from pbp.web.submissions import posted, submission


@guards.for_seats
def report(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = get_object_or_404(access.posts(viewer).select_related("seat"), key=key)
    form, about_gm = ReportForm(posted(request)), reports.concerns_a_gm(post)
    if about_gm:
        del form.fields["for_host"]
    if form.is_valid():
        reason, for_host = form.cleaned_data["body"], form.cleaned_data.get("for_host", True)
        try:
            reports.send(submission(request, viewer), post, reason, for_host=for_host)
            messages.success(request, "Your report is sent.")
            return redirect(viewer.campaign)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    context = {"post": post, "form": form, "about_gm": about_gm}
    context["text"] = posts.text_of(viewer, post)
    return responses.show(request, "posts/report.jinja", context, refused=form.is_bound)
