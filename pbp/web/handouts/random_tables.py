"""The Roll button beside each of a page's numbered lists, and pressing it."""

from __future__ import annotations

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST

from games.refusal import Refusal
from pbp import access, links
from pbp.access import Viewer
from pbp.access.notebook import may_write, pages
from pbp.actions.rolls.random_tables import roll_table
from pbp.markup.random_tables import numbered_lists
from pbp.notebook.models import Page
from pbp.queries.random_tables import RandomTable, table_on, tables_on
from pbp.queries.rolls import rolls_in
from pbp.rolls.models import Entry
from pbp.threads.models import Post, Thread
from pbp.web import guards, responses
from pbp.web.handouts.scenes import chosen_scene, scenes_for
from pbp.web.submissions import submission
from pbp.writing.sizes import sized


@dataclass(frozen=True)
class Stretch:
    """A page's HTML up to the end of a list, or from the last list on."""

    html: SafeString
    table: RandomTable | None = None
    scenes: tuple[Thread, ...] = ()


def cut_at_tables(request: HttpRequest, viewer: Viewer, page: Page, html: str) -> list[Stretch]:
    """`html` is the page as it now stands, and as this viewer is shown it."""
    ends = [each.end for each in numbered_lists(html)] if may_write(viewer) else []
    scenes = tuple(scenes_for(request, viewer)) if ends else ()
    stretches, start = [], 0
    for table, end in zip(tables_on(viewer, page) if scenes else (), ends, strict=False):
        stretches.append(Stretch(SafeString(html[start:end]), table, scenes))
        start = end
    return [*stretches, Stretch(SafeString(html[start:]))]


@dataclass(frozen=True)
class Rolled:
    post: Post
    entry: Entry
    totals: str
    html: SafeString


def _rolled(viewer: Viewer, key: str) -> Rolled | None:
    """None if a repeated form's roll has since been sealed by the host."""
    post = access.posts(viewer).filter(key=key).select_related("thread").first()
    if post is None or not (entry := access.unsealed_entries(viewer).filter(post=post).first()):
        return None
    pieces = access.parts(viewer).filter(post=post).order_by("id").values_list("html", flat=True)
    (html,) = sized(viewer.campaign, [SafeString("".join(list(pieces)[1:]))])
    totals = "".join(str(each.roll.result["total"]) for each in rolls_in(entry))
    return Rolled(post, entry, totals, html)


@guards.for_players
@require_POST
def roll(request: HttpRequest, viewer: Viewer, page: str) -> HttpResponse:
    found = get_object_or_404(pages(viewer), key=page)
    key, by = request.POST.get("table", ""), submission(request, viewer)
    posted, refusal = "", ""
    try:
        thread, secretly = chosen_scene(request, viewer), "secretly" in request.POST
        openly = "openly" in request.POST
        posted = roll_table(by, found, key, thread, secretly=secretly, openly=openly).result
    except Refusal as error:
        refusal = error.message
    if not responses.is_htmx(request):
        if refusal:
            messages.error(request, refusal)
        return responses.go(
            request, found.url if refusal else links.to("post", viewer.campaign.slug, posted)
        )
    viewer = guards.reload_viewer(request)
    context = {
        "page": found,
        "table": table_on(viewer, found, key),
        "scenes": scenes_for(request, viewer),
        "refusal": refusal,
        "rolled": _rolled(viewer, posted) if posted else None,
    }
    answer = responses.show(request, "handouts/_rolled.jinja", context, refused=bool(refusal))
    return responses.changed(answer)
