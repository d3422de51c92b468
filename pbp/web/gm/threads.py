"""A thread's notes, readers and settings, and moving a post."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from pbp import access, links
from pbp.access import Viewer
from pbp.actions.posts import moving
from pbp.actions.threads import arranging
from pbp.actions.threads.notes import pin_notes
from pbp.actions.threads.readers import set_readers
from pbp.campaigns.models import Event
from pbp.web import guards, responses
from pbp.web.gm.forms import ArrangeForm, MoveForm, NotesForm
from pbp.web.submissions import act_on_form, posted, submission
from pbp.web.threads.forms import ReadersForm


@guards.for_gms
def notes(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    thread = get_object_or_404(access.threads(viewer), number=number)
    form = NotesForm(posted(request), initial={"body": thread.notes})
    form.notebook = links.named(viewer.campaign.slug)
    form.images = links.image_prefix(viewer.campaign.slug)
    by = submission(request, viewer)

    def pin() -> Event:
        return pin_notes(by, thread, form.cleaned_data["body"], form.cleaned_data["html"])

    if act_on_form(form, pin):
        return redirect(links.thread_end(viewer.campaign.slug, number))
    context = {"form": form, "thread": thread, "heading": "Pinned notes", "hint": ""}
    return responses.show(request, "gm/thread_form.jinja", context, refused=form.is_bound)


@guards.for_gms
def readers(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    thread = get_object_or_404(access.threads(viewer), number=number)
    form = ReadersForm(posted(request), viewer, thread)
    by = submission(request, viewer)
    if act_on_form(form, lambda: set_readers(by, thread, form.audience())):
        return redirect(links.thread_end(viewer.campaign.slug, number))
    context = {
        "form": form,
        "thread": thread,
        "heading": "Who is in this thread",
        "hint": "Whoever you add can read all that was posted before, except its secrets and its "
        "sealed dice.",
    }
    return responses.show(request, "gm/thread_form.jinja", context, refused=form.is_bound)


@guards.for_gms
def arrange(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    thread = get_object_or_404(access.threads(viewer), number=number)
    initial = {name: getattr(thread, name) for name in ArrangeForm.base_fields}
    form, by = (ArrangeForm(posted(request), initial=initial), submission(request, viewer))
    event = act_on_form(form, lambda: arranging.arrange_thread(by, thread, **form.cleaned_data))
    if event and not responses.is_htmx(request):
        return redirect("thread", viewer.campaign.slug, number)
    saved = event and (event.summary or "Nothing was changed")
    return responses.show(
        request,
        "gm/thread.jinja",
        {"thread": thread, "form": form, "saved": saved},
        partial="gm/_thread.jinja",
        refused=bool(form.errors),
    )


@guards.for_gms
def move(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = get_object_or_404(access.posts(viewer).select_related("thread", "seat"), key=key)
    form, by = (MoveForm(posted(request), viewer, post.thread), submission(request, viewer))
    if act_on_form(form, lambda: moving.move_post(by, post, form.cleaned_data["to"])):
        messages.success(request, "The post is moved.")
        return redirect("post", viewer.campaign.slug, key)
    context = {"post": post, "form": form, "is_play": moving.is_play(post)}
    return responses.show(request, "gm/move_post.jinja", context, refused=form.is_bound)
