"""The search page."""

from __future__ import annotations

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.fields import tidy
from pbp import access
from pbp.access import Viewer
from pbp.queries.search import MOST_TERMS, matches, results, searchable
from pbp.search.words import terms_of
from pbp.web import guards, responses

PAGE = 20
LONGEST_QUERY = 300


def _chosen(request: HttpRequest, name: str, choices: list[Any]) -> int | None:
    """The id of what a filter names. One that the viewer cannot see matches nothing."""
    asked = request.GET.get(name, "").strip()
    return next((pk for pk, number, _ in choices if str(number) == asked), 0) if asked else None


@guards.for_readers
@require_safe
def search(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    query = tidy(request.GET.get("q", ""))
    threads = list(access.threads(viewer).order_by("number").values_list("pk", "number", "title"))
    people = list(access.characters(viewer).order_by("name").values_list("pk", "number", "name"))
    thread, character = _chosen(request, "thread", threads), _chosen(request, "character", people)
    context: dict[str, object] = {
        "query": query,
        "refusal": "",
        "page": None,
        "filters": [("thread", threads, thread), ("character", people, character)],
    }
    if len(query) > LONGEST_QUERY:
        context["refusal"] = f"A search can be {LONGEST_QUERY} characters; this is {len(query):,}."
    elif terms := terms_of(query):
        parts = searchable(viewer)
        if thread is not None:
            parts = parts.filter(post__thread=thread)
        if character is not None:
            parts = parts.filter(post__character=character)
        page = Paginator(matches(parts, terms), PAGE).get_page(request.GET.get("page"))
        context |= {
            "page": page,
            "results": results(viewer, list(page), terms),
            "only": MOST_TERMS if len(terms) > MOST_TERMS else None,
        }
    return responses.show(request, "search.jinja", context, refused=bool(context["refusal"]))
