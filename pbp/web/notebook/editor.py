"""The form that writes a page of any kind."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.safestring import SafeString

from games.fields import tidy
from games.refusal import Refusal
from pbp import audience, links
from pbp.access import Viewer, characters
from pbp.access import notebook as access
from pbp.actions.page_text.revising import Overlapping
from pbp.actions.pages import writing
from pbp.markup.merging import Overlap
from pbp.markup.secret_spans import spans
from pbp.notebook.models import LONGEST_FOLDER, LONGEST_NAME, Page, PageVersion
from pbp.queries import pages
from pbp.queries.page_sources import Source
from pbp.web import guards, responses
from pbp.web.notebook.forms import PageForm, details_of
from pbp.web.notebook.gone import keeping_text
from pbp.web.notebook.readers import Readers
from pbp.web.notebook.views import page_or_404
from pbp.web.posts.preview import Preview
from pbp.web.submissions import clear_draft, posted, submission
from pbp.writing.models import Draft

MOST_MERGES = 10  # in one sitting, each of which leaves a draft to clear


def address(page: Page) -> str:
    """Of its editor. But for an ordinary page, it is the same before and after the first save."""
    slug = page.campaign.slug
    if page.character:
        route = "write-face" if page.kind == Page.Kind.FACE else "write-notes"
        return links.to(route, slug, page.character.number)
    if page.session is not None:
        return links.to("write-recap", slug, page.session)
    return links.to("edit-page", slug, page.key) if page.pk else links.to("new-page", slug)


class _Editor:
    """The form names its `base`, the version that it was drawn from, and so does its draft."""

    def __init__(self, request: HttpRequest, viewer: Viewer, page: Page) -> None:
        self.request, self.viewer, self.page = request, viewer, page
        self.readers = Readers(viewer)
        self.place = "p/" + address(page).removeprefix(viewer.campaign.url)
        self.newest = pages.newest_seen(viewer, page)
        self.restoring = self._version(request.GET.get("from", ""))
        self.earlier_bases = [
            key for key in request.POST.getlist("was")[-MOST_MERGES:] if self._version(key)
        ]
        if request.method == "POST":
            self.base = (
                self._version(request.POST["base"]) if "base" in request.POST else self.newest
            )
        else:
            self.base = self._base_of_draft()
        self.form = self._form(posted(request))
        self.form.initial = self.form.answers_for(details_of(self.base or page))
        self.body = request.POST.get("body", "")
        self.overlaps: list[Overlap] = []

    def _form(self, data: Any) -> PageForm:
        players = self.readers.players(self.page.seat, self.page.audience)
        return PageForm(data, self.page, writing.settable(self.viewer, self.page), players)

    def _version(self, key: str) -> PageVersion | None:
        return writing.seen_version(self.viewer, self.page, key)

    def _base_of_draft(self) -> PageVersion | None:
        """Unsent text is taken up where it began, so that saving it undoes nobody's work since."""
        if self.restoring or self.viewer.borrowed:
            return self.newest
        drafts = Draft.objects.filter(seat=self.viewer.seat, place__startswith=self.place)
        place = drafts.exclude(body="").order_by("-saved").values_list("place", flat=True).first()
        return self.newest if place is None else self._version(place.removeprefix(self.place))

    @property
    def _base_key(self) -> str:
        return self.base.key if self.base else ""

    def _edit(self) -> writing.Edit:
        details = self.form.changes(details_of(self.base or self.page))
        restoring = self.restoring.key if self.restoring else ""
        return writing.Edit(self.body, details, self._base_key, restoring)

    def _previewed(self) -> dict[str, Any]:
        self.form.is_valid()
        edit = self._edit() if "seats" not in self.form.errors else writing.Edit(self.body)
        self.form.errors.clear()
        try:
            own = writing.revise(self.viewer, self.page, replace(edit, base=None)).own
        except Refusal as refusal:
            return {"preview": Preview(problem=refusal.message)}
        who = edit.details.get("audience", self.page.readers)
        if who and self.page.kind == Page.Kind.PAGE:
            who = audience.any_of([who, audience.of([self.page.seat.number])])
        bodies = (span.body for span in spans(own.prose.source))
        secrets = list(zip(bodies, own.audiences, strict=True))
        return {
            "preview": Preview(SafeString("".join(part.html for part in own.prose.parts))),
            "told": self.readers.of_secrets(secrets, who),
            "seen_by": self.readers.words(who),
            "for_the_table": who == audience.EVERYONE,
        }

    def _save(self) -> HttpResponse | None:
        edit = self._edit()
        try:
            key = writing.save(submission(self.request, self.viewer), self.page, edit).result
        except Overlapping as clash:
            self._take_up(clash, edit)
            return None
        except Refusal as refusal:
            self.form.add_error(None, refusal.message)
            return None
        for base in dict.fromkeys([self._base_key, *self.earlier_bases]):
            clear_draft(self.request, self.viewer, self.place + base)
        shown = links.to("page", self.viewer.campaign.slug, key)
        return responses.go(self.request, responses.back_to(self.request, self.viewer, shown))

    def _take_up(self, clash: Overlapping, edit: writing.Edit) -> None:
        """The form goes on from the newest version, with all that could be merged."""
        self.page = self.page if self.page.pk else writing.existing(self.page) or self.page
        self.page.refresh_from_db()
        self.earlier_bases.append(self._base_key)
        self.base = self.newest = pages.newest_seen(self.viewer, self.page)
        self.body, self.overlaps = clash.merged.text, clash.merged.overlaps
        self.form = self._form(self.form.answers_for(details_of(self.page) | edit.details))
        self.form.add_error(None, clash.message)

    def answer(self) -> HttpResponse:
        request, partial = self.request, "notebook/_editor.jinja"
        more: dict[str, Any] = {}
        if request.method != "POST":
            source, partial = Source(self.viewer, self.restoring or self.base), ""
            self.body, more = source.text, {"by_players": self.readers.by_players(source.seen)}
        elif "show_preview" in request.POST:
            more, partial = self._previewed(), "notebook/_preview.jinja"
        elif self.form.is_valid() and (saved := self._save()):
            return saved
        slug = self.viewer.campaign.slug
        leave = self.page.url if self.newest else links.to("notebook", slug)
        in_folders = "folder" in self.form.fields
        context = {
            "page": self.page,
            "form": self.form,
            "body": self.body,
            "base": self._base_key,
            "earlier_bases": self.earlier_bases,
            "behind": self.base != self.newest and request.method != "POST",
            "restoring": self.restoring,
            "place": self.place + self._base_key,
            "overlaps": self.overlaps,
            "confidants": self.readers.confidants(),
            "folders": [each.name for each in pages.folders(self.viewer)] if in_folders else [],
            "seen_by": self.readers.words(self.page.readers),
            "leave": responses.back_to(request, self.viewer, leave),
            "by_players": [],
            "preview": None,
            **more,
        }
        refused = bool(self.form.errors)
        return responses.show(
            request, "notebook/edit.jinja", context, partial=partial, refused=refused
        )


def _editing(request: HttpRequest, viewer: Viewer, page: Page) -> HttpResponse:
    """Text that is sent to a page that can no longer be edited comes back, with the reason."""
    may = access.may_edit_page if page.pk else access.may_start_page
    if not may(viewer, page) and not ("body" in request.POST and "base" in request.POST):
        raise Http404
    return _Editor(request, viewer, page).answer()


def _starting(request: HttpRequest, viewer: Viewer, blank: Page) -> HttpResponse:
    found = writing.existing(blank)
    page = found and access.kept_pages(viewer).filter(pk=found.pk).first()
    if not (page or (not found and access.may_start_page(viewer, blank))):
        raise Http404
    if page and page.state != Page.State.LIVE and request.method != "POST":
        return responses.go(request, page.url)  # where it can be restored
    return _editing(request, viewer, page or blank)


@guards.for_players
def new(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    page = writing.blank(viewer)
    if request.method != "POST":
        page.name = tidy(request.GET.get("name", ""))[:LONGEST_NAME]
        page.folder = tidy(request.GET.get("folder", ""))[:LONGEST_FOLDER]
    return _editing(request, viewer, page)


@guards.for_players
@keeping_text
def edit(request: HttpRequest, viewer: Viewer, page: str) -> HttpResponse:
    return _editing(request, viewer, page_or_404(viewer, page))


@guards.for_players
@keeping_text
def recap(request: HttpRequest, viewer: Viewer, session: int) -> HttpResponse:
    if not 1 <= session <= viewer.campaign.session:
        raise Http404
    return _starting(request, viewer, writing.blank(viewer, Page.Kind.RECAP, session=session))


@guards.for_gms
@keeping_text
def face(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    npc = get_object_or_404(characters(viewer), number=number, npc=True)
    return _starting(request, viewer, writing.blank(viewer, Page.Kind.FACE, character=npc))


@guards.for_players
@keeping_text
def notes(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    who = get_object_or_404(characters(viewer), number=number)
    return _starting(request, viewer, writing.blank(viewer, Page.Kind.NOTES, character=who))
