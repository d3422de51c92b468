"""Making a character a step at a time."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe
from pydantic import TypeAdapter, ValidationError

from games import fields, sections
from games.carrying_over import carry_over
from games.fields import Answers, fold
from games.making import Step
from games.refusal import Refusal
from games.rows import in_words
from pbp import access, links
from pbp.access import Viewer
from pbp.actions.characters import drafts
from pbp.campaigns.models import Event
from pbp.keys import long_key
from pbp.queries.sheet_drafts import made_so_far, origin_of
from pbp.state import stored
from pbp.web import guards, responses
from pbp.web.characters import formatted
from pbp.web.characters.clashes import as_sent, clash
from pbp.web.characters.forms import tell_of_unseen
from pbp.web.play.forms import GameForm, answers_in
from pbp.web.submissions import submission
from pbp.writing.models import SheetDraft

_ANSWERS = TypeAdapter(dict[str, list[str]])
_KEY_LENGTH = 32


def _find(request: HttpRequest, viewer: Viewer, key: str) -> SheetDraft:
    if viewer.seat is None or viewer.borrowed or len(key) > _KEY_LENGTH:
        raise Http404
    draft = SheetDraft.objects.filter(seat=viewer.seat, key=key).first()
    if draft is None:
        game, origin = viewer.campaign.rulebook, request.GET
        pregen = {str(n): each for n, each in enumerate(game.pregens)}.get(origin.get("from", ""))
        name, sheet = (pregen.name, pregen.sheet) if pregen else ("", game.sheet_type())
        npc = viewer.gm and "npc" in origin
        draft = SheetDraft(key=key, npc=npc, name=name, sheet=stored(sheet))
    draft.seat = viewer.seat
    if draft.npc and not viewer.gm:
        raise Http404
    return draft


@dataclass
class Page:
    """One step of a draft."""

    request: HttpRequest
    viewer: Viewer
    draft: SheetDraft

    def __post_init__(self) -> None:
        self.made = made_so_far(self.viewer.campaign, self.draft)
        keys, asked = [each.key for each in self.made.steps], self.request.GET.get("step")
        self.gone = bool(asked) and asked not in keys  # an earlier answer may take a step away
        self.place = next((keys.index(key) for key in (asked, self.draft.step) if key in keys), 0)

    @cached_property
    def steps(self) -> list[Step]:
        """A name that is taken is refused on its own step, and not only at the end."""
        first, *others = map(self._checked, self.made.steps)
        names = access.characters(self.viewer).values_list("name", flat=True)
        if not first.refusal and fold(self.made.name) in map(fold, names):
            taken = f"There is already a character called {self.made.name}."
            first = replace(first, refusal=Refusal(taken, sections.NAME))
        return [first, *others]

    def _checked(self, step: Step) -> Step:
        answers = step.answers(self.draft.answers.get(step.key, {}))
        return replace(step, refusal=step.refusal or formatted.refusal_of([step.group], answers))

    @property
    def step(self) -> Step:
        return self.steps[self.place]

    @property
    def kept(self) -> Answers:
        changes: Answers = self.draft.answers.get(self.step.key, {})
        return changes

    def url(self, step: Step, **more: str) -> str:
        query = urlencode({"step": step.key, **origin_of(self.viewer.campaign, self.draft), **more})
        return f"{self.request.path}?{query}"

    def go(self, step: Step, **more: str) -> HttpResponse:
        drafts.turn_to(self.draft, step.key)
        return redirect(self.url(step, **more))

    def show(
        self, answers: Answers, drawn: Answers, refusal: Refusal | None, finished: str = ""
    ) -> HttpResponse:
        group = replace(self.step.group, title="")  # the page's heading says it
        context = {
            "page": self,
            "form": GameForm([group], as_sent(answers), refusal, prefix="sheet"),
            "drawn": _ANSWERS.dump_json(_plain(drawn)).decode(),
            "finished": finished,
        }
        refused = self.request.method == "POST"
        return responses.show(self.request, "characters/step.jinja", context, refused=refused)

    def hand_back(self, new: drafts.Save, why: str, finished: str = "") -> HttpResponse:
        """Answers that cannot be saved: in their step's form, or if it has gone, in the notice."""
        if not self.gone:
            return self.show(self.step.answers(new.changes), new.drawn, Refusal(why), finished)
        typed = "; ".join(filter(None, map(in_words, _typed(self.request).values())))
        refusal = Refusal(f"{why} It held: {typed or 'nothing'}.")
        return self.show(self.step.answers(self.kept), self.kept, refusal, finished)


def _plain(answers: Answers) -> dict[str, list[str]]:
    """PostgreSQL's JSON cannot hold a NUL."""
    return {name: [each.replace("\0", "") for each in given] for name, given in answers.items()}


def _sent(page: Page) -> drafts.Save:
    sent = page.request.POST
    try:
        drawn = _ANSWERS.validate_json(sent.get("drawn", ""))
    except ValidationError:  # a script's form, in which every answer is meant
        drawn = _plain(page.kept)
    changes = _changes(page)
    token = "".join(filter(str.isalnum, sent.get("once", "")))[:_KEY_LENGTH]
    return drafts.Save(page.step.key, changes, drawn, token, pressed="keep" not in sent)


def _changes(page: Page) -> Answers:
    """If the game's form has changed since the page was drawn, nothing is blanked or dropped."""
    game, typed = page.viewer.campaign.rulebook, _typed(page.request)
    if not game.form_changes:
        return page.step.changes(typed)
    typed = {**page.step.answers(page.kept), **page.kept, **typed}
    unasked = fields.prefilled(game.unasked_fields(game.sheet_type()))
    gone = {
        name: typed[name]
        for name, usual in unasked.items()
        if not fields.same(typed.get(name, usual), usual)
    }
    return gone | page.step.changes(typed)


def _typed(request: HttpRequest) -> Answers:
    return _plain(answers_in(request.POST))


@guards.for_players
@require_safe
def start(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A draft has its address before it has a row, so a reload finds whatever has been typed."""
    url = links.to("character-draft", viewer.campaign.slug, long_key())
    origin = {name: request.GET[name] for name in ("from", "npc") if name in request.GET}
    return redirect(f"{url}?{urlencode(origin)}" if origin else url)


@guards.for_players
def step(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page = Page(request, viewer, _find(request, viewer, key))
    finishing = drafts.finishing_of(page.draft)
    if request.method != "POST":
        if finishing:
            return redirect(_sheet_url(viewer, finishing))
        refusal = page.step.refusal if "check" in request.GET else None
        return page.show(page.step.answers(page.kept), page.kept, refusal)
    new = _sent(page)
    if not new.pressed:
        return _keep(page, new)
    if finishing:
        return _too_late(page, new, finishing)
    if page.gone:
        return page.hand_back(new, "That step is no longer asked of this character.")
    return _press(page, new)


def _keep(page: Page, new: drafts.Save) -> HttpResponse:
    """A save during the typing. If it fails, the text is still on its page."""
    request, why = page.request, ""
    try:
        if not page.gone:
            drafts.save(page.draft, new)
    except drafts.StepMoved as moved:
        why = f"{moved.message} Going on will merge the two."
    except Refusal as refusal:
        why = refusal.message
    if responses.is_htmx(request) and (why or "unsaved" in request.POST):
        return responses.show(request, "characters/_unsaved.jinja", {"why": why})
    return HttpResponse(status=204)


def _sheet_url(viewer: Viewer, finishing: Event) -> str:
    return links.to("character", viewer.campaign.slug, finishing.result)


def _too_late(page: Page, new: drafts.Save, finishing: Event) -> HttpResponse:
    """A second press goes to the character. Text from another tab is handed back."""
    url = _sheet_url(page.viewer, finishing)
    untouched = not page.gone and new.changes == new.drawn
    if untouched or drafts.finished_with(finishing, _typed(page.request)):
        return redirect(url)
    why = "This character is already finished, so these answers were not saved."
    return page.hand_back(new, why, finished=url)


def _save(page: Page, new: drafts.Save) -> SheetDraft | HttpResponse:
    """Changes from elsewhere are merged in, unless they are to the same fields."""
    step, typed = page.step, page.step.answers(new.changes)
    try:
        return drafts.save(page.draft, new)
    except drafts.StepMoved as moved:
        now = step.answers(moved.changes)
        carried = carry_over(step.answers(new.drawn), typed, now)
        if not (carried.clashes or carried.stranded):
            merged = step.changes(carried.answers)
            return _save(page, replace(new, changes=merged, drawn=moved.changes, page=""))
        message = f"{moved.message} Check it, then go on."
        return page.show(carried.answers, moved.changes, clash(message, carried, typed, now))
    except Refusal as refusal:
        return page.show(typed, new.drawn, refusal)


def _press(page: Page, new: drafts.Save) -> HttpResponse:
    request, viewer, saved = page.request, page.viewer, _save(page, new)
    if isinstance(saved, HttpResponse):
        return saved
    if finishing := drafts.finishing_of(saved):  # by the first half of a double tap
        return _too_late(page, new, finishing)
    page, button = Page(request, viewer, saved), request.POST.get("go")
    if button == "back":
        return page.go(page.steps[max(0, page.place - 1)])
    if page.step.refusal:
        return page.go(page.step, check="1")
    if button != "finish":
        return page.go(page.steps[min(page.place + 1, len(page.steps) - 1)])
    if faulty := next((each for each in page.steps if each.refusal), None):
        return page.go(faulty, check="1")
    try:
        finishing = drafts.finish(submission(request, viewer), saved, page.made, _typed(request))
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return page.go(page.steps[0] if refusal.field == sections.NAME else page.step)
    game = viewer.campaign.rulebook
    tell_of_unseen(request, game.kept_unseen(game.sheet_type(), page.made.sheet))
    return redirect(_sheet_url(viewer, finishing))


@guards.for_seats
@require_POST
def discard(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    if viewer.seat:
        drafts.discard(viewer.seat, key)
    return redirect("characters", viewer.campaign.slug)
