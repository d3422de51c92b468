"""What can be done with a post once it is sent."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from pbp import access, links
from pbp.access import Viewer
from pbp.access.memory import own_seat, saved_posts
from pbp.access.post_polls import post_polls
from pbp.actions.posts import editing, removing
from pbp.campaigns.models import Event
from pbp.queries import post_history, quotes
from pbp.queries.posts import has_prose
from pbp.queries.showing import offers_for
from pbp.threads.models import Post
from pbp.web import cutting, errors, guards, responses
from pbp.web.lookups import post_or_404
from pbp.web.posts import preview
from pbp.web.posts.forms import EditForm, HideForm
from pbp.web.posts.linked_pages import offers_after
from pbp.web.submissions import (
    act_on_button,
    act_on_form,
    clear_draft,
    first_error,
    posted,
    submission,
)

VERSION_HEADING = 2000  # bytes, at most


def _link(viewer: Viewer, post: Post) -> str:
    return links.to("post", viewer.campaign.slug, post.key)


@guards.for_readers
@require_safe
def menu(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = post_or_404(viewer, key)
    barred, editable = viewer.barred(post.thread), access.may_edit_post(viewer, post)
    live = post.state == Post.State.LIVE
    # The entry that a random table gave has no source to edit, but can be taken down.
    removable = editable or (live and post.has_author and has_prose(viewer, key))
    may = {
        "quote": not barred and bool(quotes.quoted(post)),
        "edit": editable and not barred,
        "delete": removable and access.is_author(viewer, post),
        "hide": removable and viewer.gm and not access.is_author(viewer, post),
        "restore": access.may_restore_post(viewer, post),
        "history": len(post_history.versions_of(viewer, post)) > (1 if live else 0),
        "reveal": viewer.gm
        and post.parts.filter(current=True, secret__isnull=False).exclude(audience="").exists(),
    }
    may["show_pages"] = bool(offers_for(viewer, post))
    may["bookmark"] = live and own_seat(viewer) is not None
    context: dict[str, Any] = {"post": post, "may": may}
    context["bookmarked"] = saved_posts(viewer).filter(post=post).exists()
    return responses.show(request, "posts/menu.jinja", context, partial="posts/_menu.jinja")


@guards.for_players
@require_safe
def quote(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = post_or_404(viewer, key)
    if responses.is_htmx(request):
        return HttpResponse(quotes.quoted(post), content_type="text/plain; charset=utf-8")
    thread = links.to("thread", viewer.campaign.slug, post.thread.number)
    return redirect(f"{thread}?page=last&quote={key}#composer")


@guards.for_players
def edit(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = post_or_404(viewer, key)
    if not access.may_edit_post(viewer, post):
        raise Http404
    form, body = EditForm(posted(request)), request.POST.get("body", post.source)
    context = {"post": post, "form": form, "body": body, "preview": None, "editing": True}

    def save() -> Event:
        prose = editing.read_edit(viewer, post, body)
        by = submission(request, viewer)
        return editing.edit_post(by, post, prose, form.cleaned_data["revision"])

    if "show_preview" in request.POST:
        context["preview"] = preview.of(lambda: editing.preview_edit(viewer, post, body))
        context["revision"] = request.POST.get("revision")
        return responses.show(request, "posts/edit.jinja", context, partial="posts/_preview.jinja")
    declined = {each.page for each in offers_after(request, viewer, key)}
    if act_on_form(form, save):
        clear_draft(request, viewer, f"p/{key}/edit/{form.cleaned_data['revision']}")
        if {each.page for each in offers_after(request, viewer, key)} - declined:
            return responses.go(request, links.to("show-linked-pages", viewer.campaign.slug, key))
        return responses.go(request, _link(viewer, post))
    context["revision"] = len(post.edits)
    return responses.show(
        request, "posts/edit.jinja", context, partial="posts/_edit.jinja", refused=form.is_bound
    )


@guards.for_readers
@require_safe
def history(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = post_or_404(viewer, key)
    if not (versions := post_history.versions_of(viewer, post)):
        raise Http404
    cut = cutting.cut(request, versions, lambda version: version.size + VERSION_HEADING)
    context = {
        "post": post,
        "versions": post_history.with_html(viewer, post, cut.items),
        "cut": cut,
    }
    return responses.show(request, "posts/history.jinja", context)


def _confirm(
    request: HttpRequest, viewer: Viewer, post: Post, page: str, partial: str = "", **more: Any
) -> HttpResponse:
    latest = post_history.versions_of(viewer, post)[:1]
    context = {"post": post, "versions": post_history.with_html(viewer, post, latest), **more}
    return responses.show(request, page, context, partial=partial, refused=request.method == "POST")


@guards.for_seats
def delete(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = post_or_404(viewer, key)
    if not access.is_author(viewer, post):
        raise Http404
    if request.method != "POST":
        post_poll = post_polls(viewer).filter(post=post).first()
        return _confirm(request, viewer, post, "posts/delete.jinja", post_poll=post_poll)
    by = submission(request, viewer)
    return act_on_button(request, lambda: removing.delete_post(by, post), _link(viewer, post))


@guards.for_gms
def hide(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post, form = post_or_404(viewer, key), HideForm(posted(request))
    by = submission(request, viewer)
    if act_on_form(form, lambda: removing.hide_post(by, post, form.cleaned_data["reason"])):
        return redirect(_link(viewer, post))
    if form.errors and responses.is_htmx(request):
        return errors.error_page(request, first_error(form), 400)
    return _confirm(request, viewer, post, "posts/hide.jinja", "posts/_hide.jinja", form=form)


@guards.for_seats
def restore(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = post_or_404(viewer, key)
    if not (viewer.gm or access.is_author(viewer, post)):
        raise Http404
    if request.method != "POST":
        if not access.may_restore_post(viewer, post):
            return responses.go(request, _link(viewer, post))
        return _confirm(request, viewer, post, "posts/restore.jinja", "posts/_restore.jinja")
    by, url = submission(request, viewer), _link(viewer, post)
    answer = act_on_button(request, lambda: removing.restore_post(by, post), url)
    return answer if answer.status_code >= 400 else redirect(url)
