from __future__ import annotations

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from games.fields import tidy
from pbp import links
from pbp.access import Viewer
from pbp.access.notebook import may_write
from pbp.markup import name_links
from pbp.queries import named, page_search
from pbp.queries.mentioned import Mentions
from pbp.queries.search import MOST_TERMS
from pbp.search.words import terms_of
from pbp.web import guards, pane, responses
from pbp.web.search import PAGE, too_long


@guards.for_readers
@require_safe
def follow(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Where every `[[Name]]` leads."""
    name = tidy(request.GET.get("name", ""))[: name_links.LONGEST_NAME]
    if not name:
        return redirect("notebook", viewer.campaign.slug)
    found = named.candidates(viewer, [name])[name]
    if len(best := named.preferred(found)) == 1:
        return redirect(best[0].address)
    found.sort(key=lambda each: each not in best)
    start = {"name": name}
    if scene := pane.scene_of(request, viewer):
        start["back"] = links.thread_end(viewer.campaign.slug, scene.number)
    may_start = may_write(viewer) and not viewer.borrowed
    context = {"name": name, "found": found, "start": start if may_start else None}
    return responses.show(request, "links/named.jinja", context)


@guards.for_seats
@require_safe
def names(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """What typing `[[` offers."""
    offers = [
        {"name": each.name, "note": each.note, "link": name_links.typed(each.name)}
        for each in named.with_unmet_marked(viewer, named.with_authors(named.everything(viewer)))
    ]
    return JsonResponse(offers, safe=False, json_dumps_params={"ensure_ascii": False})


@guards.for_readers
@require_safe
def mentions(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """`of` is the address of a page, a character or a face."""
    if not (address := request.GET.get("of")):
        return redirect("notebook", viewer.campaign.slug)
    thing = next((each for each in named.everything(viewer) if each.address == address), None)
    if thing is None:
        raise Http404
    found = Mentions(viewer, thing)
    page = Paginator(found.sources, PAGE).get_page(request.GET.get("page"))
    context = {"thing": thing, "page": page, "mentions": found.shown(list(page))}
    return responses.show(request, "links/mentions.jinja", context)


@guards.for_readers
@require_safe
def search(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    query = tidy(request.GET.get("q", ""))
    refusal = too_long(query)
    context: dict[str, object] = {"query": query, "refusal": refusal, "page": None}
    if not refusal and (terms := terms_of(query)):
        page = Paginator(page_search.matches(viewer, terms), PAGE).get_page(request.GET.get("page"))
        context |= {
            "page": page,
            "found": page_search.results(viewer, page, terms),
            "only": MOST_TERMS if len(terms) > MOST_TERMS else None,
        }
    return responses.show(request, "links/search.jinja", context, refused=bool(refusal))
