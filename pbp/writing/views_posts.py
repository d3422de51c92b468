"""What can be done with a post once it is sent."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from pbp import access, web
from pbp.access import Viewer
from pbp.campaigns.models import Event
from pbp.moderation.buttons import first_error
from pbp.pages import errors
from pbp.threads.models import Post
from pbp.writing import drafts, editing, preview, quotes, removing
from pbp.writing.forms import EditForm, HideForm


def find(viewer: Viewer, key: str) -> Post:
    return get_object_or_404(access.posts(viewer).select_related("thread", "seat"), key=key)


def about(viewer: Viewer, post: Post, **more: object) -> dict[str, Any]:
    return {"post": post, "url": f"{viewer.campaign.url}p/{post.key}/", **more}


@web.for_readers
@require_safe
def menu(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = find(viewer, key)
    barred, editable = viewer.barred(post.thread), editing.may_edit(viewer, post)
    live = post.state == Post.State.LIVE
    may = {
        "quote": not barred and bool(quotes.quoted(post)),
        "edit": editable and not barred,
        "delete": editable and editing.is_author(viewer, post),
        "hide": editable and not editing.is_author(viewer, post),
        "restore": removing.may_restore(viewer, post),
        "history": len(editing.history(viewer, post)) > (1 if live else 0),
        "reveal": viewer.gm
        and post.parts.filter(current=True, secret__isnull=False).exclude(audience="").exists(),
    }
    context = about(viewer, post, may=may)
    return web.show(request, "writing/menu.html", context, partial="writing/_menu.html")


@web.for_players
@require_safe
def quote(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = find(viewer, key)
    if web.is_htmx(request):
        return HttpResponse(quotes.quoted(post), content_type="text/plain; charset=utf-8")
    return redirect(f"{viewer.campaign.url}t/{post.thread.number}/?page=last&quote={key}#composer")


@web.for_players
def edit(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = find(viewer, key)
    if not editing.may_edit(viewer, post):
        raise Http404
    form, body = EditForm(web.posted(request)), request.POST.get("body", post.source)
    context = about(viewer, post, form=form, body=body)

    def save() -> Event:
        prose = editing.read_edit(viewer, post, body)
        by = web.submission(request, viewer)
        return editing.edit_post(by, post, prose, form.cleaned_data["revision"])

    if "show_preview" in request.POST:
        context["preview"] = preview.of(lambda: editing.read_edit(viewer, post, body))
        context["revision"] = request.POST.get("revision")
        return web.show(request, "writing/edit.html", context, partial="writing/_preview.html")
    if web.attempt(form, save):
        drafts.sent(request, viewer, f"p/{key}/edit/{form.cleaned_data['revision']}")
        return web.go(request, context["url"])
    context["revision"] = len(post.edits)
    return web.show(
        request, "writing/edit.html", context, partial="writing/_edit.html", refused=form.is_bound
    )


@web.for_readers
@require_safe
def history(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = find(viewer, key)
    if not (versions := editing.history(viewer, post)):
        raise Http404
    return web.show(request, "writing/history.html", about(viewer, post, versions=versions))


def _confirm(
    request: HttpRequest, viewer: Viewer, post: Post, page: str, partial: str = "", **more: Any
) -> HttpResponse:
    context = about(viewer, post, versions=editing.history(viewer, post)[:1], **more)
    return web.show(request, page, context, partial=partial, refused=request.method == "POST")


@web.for_seats
def delete(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = find(viewer, key)
    if not editing.is_author(viewer, post):
        raise Http404
    if request.method != "POST":
        return _confirm(request, viewer, post, "writing/delete.html")
    by = web.submission(request, viewer)
    return web.press(request, lambda: removing.delete_post(by, post), about(viewer, post)["url"])


@web.for_gms
def hide(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post, form = find(viewer, key), HideForm(web.posted(request))
    by = web.submission(request, viewer)
    if web.attempt(form, lambda: removing.hide_post(by, post, form.cleaned_data["reason"])):
        return redirect(about(viewer, post)["url"])
    if form.errors and web.is_htmx(request):
        return errors.kept(request, first_error(form), 400)
    return _confirm(request, viewer, post, "writing/hide.html", "writing/_hide.html", form=form)


@web.for_seats
def restore(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = find(viewer, key)
    if not (viewer.gm or editing.is_author(viewer, post)):
        raise Http404
    if request.method != "POST":
        if not removing.may_restore(viewer, post):
            return web.go(request, about(viewer, post)["url"])
        return _confirm(request, viewer, post, "writing/restore.html", "writing/_restore.html")
    by, url = web.submission(request, viewer), about(viewer, post)["url"]
    answer = web.press(request, lambda: removing.restore_post(by, post), url)
    return answer if answer.status_code >= 400 else redirect(url)
