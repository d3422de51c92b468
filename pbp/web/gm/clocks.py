"""The GM's buttons and forms for clocks. `?scene=` and `?side=` say where they were pressed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from django_htmx.http import reswap

from games.clocks import FEWEST_SEGMENTS, LONGEST_NAME, MOST_SEGMENTS, Clock
from games.refusal import Refusal
from pbp import access, links
from pbp.access import Viewer
from pbp.actions.clocks import changing
from pbp.campaigns.models import Event
from pbp.queries.clocks import seen_by
from pbp.threads.models import Thread
from pbp.web import errors, guards, responses
from pbp.web.fields import LineField
from pbp.web.submissions import act_on_form, posted, submission

TICKS = {"back": -1, "tick": 1, "tick-2": 2, "tick-3": 3}


class ClockForm(forms.Form):
    name = LineField(max_length=LONGEST_NAME, widget=forms.TextInput({"autocomplete": "off"}))
    segments = forms.IntegerField(min_value=FEWEST_SEGMENTS, max_value=MOST_SEGMENTS, initial=6)
    filled = forms.IntegerField(min_value=0, max_value=MOST_SEGMENTS, initial=0, required=False)

    def clean_filled(self) -> int:
        return int(self.cleaned_data["filled"] or 0)


class NewClockForm(ClockForm):
    hidden = forms.BooleanField(required=False, label="Hidden from players")


def _thread(request: HttpRequest, viewer: Viewer) -> Thread | None:
    number = request.GET.get("scene", "")
    if not (number.isascii() and number.isdecimal() and len(number) < 10):
        return None
    return access.threads(viewer).filter(number=number).first()


def _back(request: HttpRequest, viewer: Viewer, thread: Thread | None) -> str:
    if thread is None:
        return links.to("gm", viewer.campaign.slug)
    side = links.to("side", viewer.campaign.slug, thread.number)
    return f"{side}?side=gm" if request.GET.get("side") == "gm" else side


def _show(request: HttpRequest, form: ClockForm, **context: Any) -> HttpResponse:
    return responses.show(
        request,
        "clocks/form.jinja",
        {"form": form, **context},
        partial="clocks/_form.jinja",
        refused=form.is_bound,
    )


@guards.for_gms
def add(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    thread, by = _thread(request, viewer), submission(request, viewer)
    back = _back(request, viewer, thread)
    form = NewClockForm(posted(request), auto_id="new-clock-%s")
    if act_on_form(form, lambda: changing.add_clock(by, thread=thread, **form.cleaned_data)):
        return responses.done(request, back)
    return _show(request, form, key="", back=back, stamp="", had={})


def _values(clock: Clock | None) -> dict[str, str]:
    return {name: str(getattr(clock, name)) for name in ClockForm.base_fields} if clock else {}


@guards.for_gms
def edit(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """A value that was left as the form showed it follows the clock."""
    thread, clock = _thread(request, viewer), seen_by(viewer).get(key)
    back = _back(request, viewer, thread)
    if clock is None and request.method != "POST":
        return errors.error_page(request, "That clock has been deleted.", 404)
    form = ClockForm(posted(request), initial=_values(clock), auto_id=f"clock-{key}-%s")
    had = _values(clock)
    if form.is_bound:
        had = {name: request.POST.get(f"had-{name}", "") for name in form.fields}

    def save() -> Event:
        changed = {name: new for name, new in form.cleaned_data.items() if str(new) != had[name]}
        by, stamp = submission(request, viewer), request.POST.get("stamp", "")
        return changing.edit_clock(by, key, stamp=stamp, thread=thread, **changed)

    if act_on_form(form, save):
        return responses.done(request, back)
    # A form that never reached the action has yet to be told that it is stale.
    stamp = request.POST.get("stamp", "")
    if clock and (not form.is_bound or form.non_field_errors()):
        stamp = clock.stamp
    return _show(request, form, key=key, back=back, stamp=stamp, had=had)


def _no_such_button() -> Event:
    raise Refusal("A clock has no such button.")


@guards.for_gms
@require_POST
def press(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    thread, by = _thread(request, viewer), submission(request, viewer)
    tick = partial(changing.tick_clock, by, key, stamp=request.POST.get("stamp", ""), thread=thread)
    buttons: dict[str, Callable[[], Event]] = {
        **{do: partial(tick, segments) for do, segments in TICKS.items()},
        "show": partial(changing.show_clock, by, key, thread=thread),
        "hide": partial(changing.show_clock, by, key, shown=False, thread=thread),
        "put-away": partial(changing.put_clock_away, by, key, thread=thread),
        "bring-back": partial(changing.put_clock_away, by, key, away=False, thread=thread),
        "delete": partial(changing.delete_clock, by, key),
    }
    back = _back(request, viewer, thread)
    try:
        buttons.get(request.POST.get("do", ""), _no_such_button)()
    except Refusal as refusal:
        if responses.is_htmx(request):
            # A refused form stays through polls, so it must be drawn afresh or stay stale for good.
            clock = seen_by(guards.reload_viewer(request)).get(key)
            context = {"key": key, "clock": clock, "refusal": refusal.message, "back": back}
            row = responses.show(request, "clocks/_refused.jinja", context, refused=True)
            return reswap(row, "outerHTML")
        messages.error(request, refusal.message)
    return responses.done(request, back)
