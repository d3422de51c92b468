"""One finished import: its threads, whose its names are, and removing it."""

from __future__ import annotations

from dataclasses import dataclass

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from games.refusal import Refusal
from pbp import access, links, markup
from pbp.access import Viewer
from pbp.actions.imports import removing, ties
from pbp.imports.models import Import, ImportedName, Job
from pbp.queries import imports
from pbp.web import guards, responses
from pbp.web.submissions import act_on_button, submission

NAMES_ON_A_PAGE = 30
CHANGES_LISTED = 50


@dataclass(frozen=True)
class Row:
    name: ImportedName
    was: str  # its choice now
    chosen: str  # or one that is suggested
    changed: list[tuple[str, str]]  # if it was disowned: each changed post's key and state


def _changes(viewer: Viewer, name: ImportedName) -> list[tuple[str, str]]:
    if name.state != ImportedName.State.DECLINED:
        return []
    posts = imports.changed_here(viewer, [name])
    return list(posts.values_list("key", "state")[:CHANGES_LISTED])


def _changed(request: HttpRequest) -> dict[str, str]:
    """Only what the GM changed, so that a stale page undoes nothing that happened since."""
    sent = request.POST
    keys = [markup.normalise(each) for each in sent.getlist("name")[:NAMES_ON_A_PAGE]]
    choices = {key: sent.get(f"owner-{key}", "") for key in keys}
    return {key: choice for key, choice in choices.items() if choice != sent.get(f"was-{key}", "")}


@guards.for_gms
def page(request: HttpRequest, viewer: Viewer, imported: str) -> HttpResponse:
    campaign = viewer.campaign
    target = get_object_or_404(Import, campaign=campaign, key=imported)
    if Job.objects.filter(target=target).exists():
        return redirect("imports", campaign.slug)
    if request.method == "POST":
        try:
            ties.tie(submission(request, viewer), target, _changed(request))
            messages.success(request, "Saved. Posts become someone else’s once they agree.")
        except Refusal as refusal:
            messages.error(request, refusal.message)
        ties.apply_soon(campaign)
        return redirect(request.get_full_path())
    names = Paginator(imports.names_in(target), NAMES_ON_A_PAGE).get_page(request.GET.get("page"))
    owners, before = imports.owners(campaign), imports.agreed_before(target)
    rows = []
    for name in names:
        was, earlier = imports.choice_of(name), before.get((name.author, name.speaker), "")
        suggest = name.state == ImportedName.State.UNCLAIMED and earlier in owners
        rows.append(Row(name, was, earlier if suggest else was, _changes(viewer, name)))
    threads = access.threads(viewer).filter(pk__in=target.threads.values("thread"))
    context = {
        "target": target,
        "threads": threads.defer("notes", "notes_html").order_by("number"),
        "names": names,
        "rows": rows,
        "owners": owners,
    }
    return responses.show(request, "gm/imports/import.jinja", context)


@guards.for_gms
def remove(request: HttpRequest, viewer: Viewer, imported: str) -> HttpResponse:
    if request.method == "POST":
        by, back = submission(request, viewer), links.to("imports", viewer.campaign.slug)
        return act_on_button(request, lambda: removing.remove(by, imported), back)
    target = get_object_or_404(Import, campaign=viewer.campaign, key=imported)
    edited = imports.edited_in(viewer, target)
    return responses.show(request, "gm/imports/remove.jinja", {"target": target, "edited": edited})
