"""The search page."""

from __future__ import annotations

from typing import NamedTuple

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.fields import fold, tidy
from games.words import name_order
from pbp import access
from pbp.access import Viewer
from pbp.queries import page_search
from pbp.queries.search import MOST_TERMS, every_post, matches, other_names, results, searchable
from pbp.search.words import terms_of
from pbp.web import guards, responses

PAGE = 20
FIRST_PAGES = 4  # of the notebook, above the posts
LONGEST_QUERY = 300


class Choice(NamedTuple):
    value: str
    label: str
    parts: Q


_NOTHING = Choice("", "", Q(post__thread=0))


def _threads(viewer: Viewer) -> list[Choice]:
    threads = access.threads(viewer).order_by("number").values_list("pk", "number", "title")
    return [Choice(str(number), title, Q(post__thread=pk)) for pk, number, title in threads]


def _speakers(viewer: Viewer) -> list[Choice]:
    rows = access.characters(viewer).values_list("status", "pk", "number", "name")
    in_play_first = sorted(rows, key=lambda row: (row[0], name_order(row[3]), row[2]))
    sheets = [row[1:] for row in in_play_first]
    choices = [Choice(str(number), name, Q(post__character=pk)) for pk, number, name in sheets]
    taken = {fold(name) for _, _, name in sheets}
    for spellings in other_names(viewer):
        name, posts = spellings[0], Q(post__speaker__in=spellings)
        if fold(name) in taken:
            choices.append(Choice(f"name:{name}", f"{name} (by name only)", posts))
        else:
            choices.append(Choice(f"name:{name}", name, posts))
    return choices


def _chosen(asked: str, choices: list[Choice]) -> Choice | None:
    """What the viewer cannot see matches nothing, just as what does not exist."""
    if not (asked := fold(asked)):
        return None
    return next((choice for choice in choices if fold(choice.value) == asked), _NOTHING)


def too_long(query: str) -> str:
    """The refusal, if it is."""
    refusal = f"A search can be {LONGEST_QUERY} characters; this is {len(query):,}."
    return refusal if len(query) > LONGEST_QUERY else ""


@guards.for_readers
@require_safe
def search(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    query = tidy(request.GET.get("q", ""))
    filters = [
        (name, choices, _chosen(request.GET.get(name, ""), choices))
        for name, choices in (("thread", _threads(viewer)), ("character", _speakers(viewer)))
    ]
    narrowed = [chosen.parts for _, _, chosen in filters if chosen]
    context: dict[str, object] = {"query": query, "refusal": "", "page": None, "filters": filters}
    if refusal := too_long(query):
        context["refusal"] = refusal
    elif (terms := terms_of(query)) or (narrowed and not query):
        parts = searchable(viewer).filter(*narrowed)
        posts = matches(parts, terms) if terms else every_post(parts)
        page = Paginator(posts, PAGE).get_page(request.GET.get("page"))
        entries = page_search.matches(viewer, terms) if page.number == 1 and not narrowed else []
        context |= {
            "in_notebook": len(entries),
            "found": page_search.results(viewer, entries[:FIRST_PAGES], terms),
            "page": page,
            "results": results(viewer, list(page), terms),
            "only": MOST_TERMS if len(terms) > MOST_TERMS else None,
        }
    return responses.show(request, "search.jinja", context, refused=bool(context["refusal"]))
