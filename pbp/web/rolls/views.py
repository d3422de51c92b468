"""The roll log, its downloads, and each entry's proof."""

import re
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from pbp import access, links
from pbp.access import Viewer
from pbp.actions.dice.log import header
from pbp.actions.play import moves
from pbp.actions.rolls import revealing
from pbp.actions.rolls.random_tables import rolled_a_table
from pbp.queries import face_counts, roll_files, roll_log
from pbp.queries.post_sizes import entry_size
from pbp.queries.sizes import fitting
from pbp.rolls.models import Entry
from pbp.web import guards, responses
from pbp.web.rolls.forms import FilterForm, VoidForm
from pbp.web.submissions import act_on_button, act_on_form, submission

PAGE = 30
CHARTED = 2000  # entries
MOST_PROOFS = 100
MOST_WORKED = 24  # dice

_NUMBER = re.compile(r"\s*[0-9]{1,9}\s*")


@guards.for_readers
@require_safe
def log(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = FilterForm(request.GET, viewer)
    context: dict[str, Any] = {
        "form": form,
        "rows": [],
        "charts": [],
        "tallies": [],
        "older": None,
        "paged": False,
    }
    if not form.is_valid():
        return responses.show(request, "rolls/log.jinja", context, refused=True)
    before = form.cleaned_data.pop("before")
    entries = roll_log.matching(viewer, **form.cleaned_data)
    if before is None:
        readable = entries.filter(viewer.admitted(), kind="roll")
        bodies = readable.values_list("body", flat=True)[:CHARTED]
        context["charts"] = face_counts.charts(bodies.iterator(chunk_size=200))
        context["tallies"] = roll_log.tallies(viewer, form.names)
    else:
        entries = entries.filter(n__lt=before)
    page = list(entries.annotate(size=entry_size())[: PAGE + 1])
    # A sealed roll's size is a secret.
    shown = fitting(page[:PAGE], lambda entry: entry.size if viewer.sees(entry.audience) else 0)
    context |= {
        "rows": roll_log.rows(viewer, shown, form.names),
        "older": shown[-1].n if len(page) > len(shown) else None,
        "paged": before is not None,
        "filtered": any(form.cleaned_data.values()),
        "charted": CHARTED,
    }
    return responses.show(request, "rolls/log.jinja", context)


def _not_a_number(name: str) -> HttpResponse:
    message = f"“{name}” must be the number of an entry, such as 0."
    return HttpResponse(message, status=400, content_type="text/plain; charset=utf-8")


@guards.for_readers
@require_safe
def as_json(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    first = request.GET.get("from") or "0"
    if not _NUMBER.fullmatch(first):
        return _not_a_number("from")
    lines = roll_files.json_log(viewer, int(first.strip()))
    return StreamingHttpResponse(lines, content_type="application/json")


@guards.for_readers
@require_safe
def as_csv(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    return StreamingHttpResponse(
        roll_files.csv_log(viewer),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{viewer.campaign.slug}-rolls.csv"'},
    )


@guards.for_readers
@require_safe
def proofs(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    since, asked = request.GET.get("since"), request.GET.getlist("n")[:MOST_PROOFS]
    if since and not _NUMBER.fullmatch(since):
        return _not_a_number("since")
    if not all(map(_NUMBER.fullmatch, asked)):
        return _not_a_number("n")
    numbers = [int(n.strip()) for n in asked]
    return JsonResponse(roll_files.proofs(viewer, numbers, int(since.strip()) if since else None))


def _entry(viewer: Viewer, n: int) -> Entry:
    return get_object_or_404(access.entries(viewer), n=n)


def _proof_page(request: HttpRequest, viewer: Viewer, entry: Entry, form: VoidForm) -> HttpResponse:
    entries = access.entries(viewer).order_by("n")
    names = dict(viewer.campaign.seats.values_list("roller", "name"))
    (row,) = roll_log.rows(viewer, [entry], names)
    context: dict[str, Any] = {
        "row": row,
        "entry": entry,
        "hash": header(viewer.campaign.log_id, entry).hash(),
        "form": form,
        "back": responses.back_to(request, viewer, ""),
        "follow_ups": [],
        "may_reveal": access.may_reveal_roll(viewer, entry),
    }
    context["reveals_an_entry"] = context["may_reveal"] and rolled_a_table(entry.post)
    if entry.kind == "roll" and row.readable:
        context |= {
            "promise": entries.filter(next=roll_files.promise_of(entry)).first(),
            "steps": roll_log.arithmetic(row.body, MOST_WORKED),
            "dice": sum(len(roll["dice"]) for roll in row.body["rolls"]),
            "follow_ups": entries.filter(viewer.admitted(), parent=entry.n),
        }
    return responses.show(request, "rolls/proof.jinja", context, refused=form.is_bound)


@guards.for_readers
@require_safe
def proof(request: HttpRequest, viewer: Viewer, n: int) -> HttpResponse:
    return _proof_page(request, viewer, _entry(viewer, n), VoidForm())


@guards.for_players
@require_POST
def reveal(request: HttpRequest, viewer: Viewer, n: int) -> HttpResponse:
    entry = _entry(viewer, n)
    # A second click finds the roll open, and is answered by the ledger.
    if entry.audience and not access.may_reveal_roll(viewer, entry):
        raise Http404
    by = submission(request, viewer)
    back = links.to("proof", viewer.campaign.slug, n)
    return act_on_button(request, lambda: revealing.reveal_roll(by, entry), back)


@guards.for_gms
@require_POST
def void(request: HttpRequest, viewer: Viewer, n: int) -> HttpResponse:
    entry, form = _entry(viewer, n), VoidForm(request.POST)
    by = submission(request, viewer)
    if act_on_form(form, lambda: moves.void(by, entry, form.cleaned_data["reason"])):
        here = links.to("proof", viewer.campaign.slug, n)
        return redirect(responses.back_to(request, viewer, here))
    return _proof_page(request, viewer, entry, form)
