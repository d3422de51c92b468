"""The GM's pages for one thread."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from pbp import access, web
from pbp.access import Viewer
from pbp.campaigns.models import Event
from pbp.threads import keeping
from pbp.threads.forms import NotesForm, ReadersForm


@web.for_gms
def notes(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    thread = get_object_or_404(access.threads(viewer), number=number)
    form = NotesForm(web.posted(request), initial={"body": thread.notes})
    by = web.submission(request, viewer)

    def pin() -> Event:
        return keeping.pin_notes(by, thread, form.cleaned_data["body"], form.cleaned_data["html"])

    if web.attempt(form, pin):
        return redirect(f"{viewer.campaign.url}t/{number}/?page=last#live")
    context = {"form": form, "thread": thread, "heading": "Pinned notes"}
    return web.show(request, "threads/keeping.html", context, refused=form.is_bound)


@web.for_gms
def readers(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    thread = get_object_or_404(access.threads(viewer), number=number)
    form = ReadersForm(web.posted(request), viewer, thread)
    by = web.submission(request, viewer)
    if web.attempt(form, lambda: keeping.set_readers(by, thread, form.audience())):
        return redirect(f"{viewer.campaign.url}t/{number}/?page=last#live")
    context = {
        "form": form,
        "thread": thread,
        "heading": "Who is in this thread",
        "hint": "Whoever you add can read all that was posted before, except its secrets and its "
        "sealed dice.",
    }
    return web.show(request, "threads/keeping.html", context, refused=form.is_bound)
