"""Starting and editing a page of any kind."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from games.refusal import Refusal
from pbp import audience as audiences
from pbp import ledger, markup
from pbp.access import Viewer
from pbp.access import notebook as access
from pbp.actions.page_text import versions
from pbp.actions.page_text.revising import Overlapping, Reviser, Revision
from pbp.campaigns.models import Event
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act, Submission
from pbp.markup.merging import Merged
from pbp.notebook.models import LONGEST_NAME, Page, PageVersion
from pbp.queries import squads
from pbp.queries.page_sources import Source
from pbp.queries.pages import newest_seen

# Both count only what their writer can see, so that a refusal says nothing of hidden pages.
MOST_PAGES = 2000
MOST_BY_A_PLAYER = 200


@dataclass(frozen=True)
class Edit:
    """What an editor sent."""

    text: str
    # New values for `name`, `folder`, `audience` and `players_edit`. Only its keeper sets them.
    details: dict[str, Any] = field(default_factory=dict)
    # The key of the version that it grew from: empty if there was none, and None for the newest.
    base: str | None = None
    restoring: str = ""  # the key of the version that the text was taken from


def blank(
    viewer: Viewer,
    kind: str = Page.Kind.PAGE,
    *,
    character: Character | None = None,
    session: int | None = None,
) -> Page:
    """An unsaved page, with the name and the readers that its kind begins with."""
    page = Page(campaign=viewer.campaign, kind=kind, character=character, session=session)
    if viewer.seat:
        page.seat = viewer.seat
    if kind == Page.Kind.RECAP:
        page.name = f"Session {session}"
    elif kind == Page.Kind.FACE and character:
        # Not the NPC's name, which differs from reader to reader: see access/faces.py.
        page.name, page.character = "An NPC’s description", squads.rows_of(character)[0]
    elif character:
        page.name, page.audience = f"Notes on {character.name}", audiences.GMS
    else:
        page.audience = audiences.GMS if viewer.gm else audiences.EVERYONE
        page.players_edit = not viewer.gm
    return page


def existing(page: Page) -> Page | None:
    """The saved page that a blank recap, face or notes would be, whoever may see it."""
    if page.kind == Page.Kind.PAGE:
        return None
    same = page.campaign.pages.filter(kind=page.kind, character=page.character)
    return same.filter(session=page.session).first()


def settable(viewer: Viewer, page: Page) -> tuple[str, ...]:
    """Which details this viewer may choose."""
    if not access.keeps_page(viewer, page):
        return ()
    by_kind: dict[str, tuple[str, ...]] = {
        Page.Kind.PAGE: ("name", "folder", "audience", "players_edit"),
        Page.Kind.RECAP: ("name", "players_edit"),
    }
    return by_kind.get(page.kind, ())


def seen_version(viewer: Viewer, page: Page, key: str) -> PageVersion | None:
    seen = access.page_versions(viewer).filter(page=page.pk, key=key)
    return seen.first() if page.pk and key.isalnum() else None  # PostgreSQL refuses a NUL


def revise(viewer: Viewer, page: Page, edit: Edit) -> Revision:
    """What saving would store, or the refusal that it would meet."""
    base, began, last = None, None, newest_seen(viewer, page)
    if edit.base is not None and edit.base != (last.key if last else ""):
        began = seen_version(viewer, page, edit.base)
        base = Source(viewer, began)
    old = seen_version(viewer, page, edit.restoring)
    players_edit = edit.details.get("players_edit", page.players_edit)
    revision = Reviser(viewer, versions.newest(page)).revise(
        edit.text,
        shared=players_edit or page.kind == Page.Kind.NOTES or not page.seat.gm,
        base=base,
        restored=Source(viewer, old) if old else None,
    )
    opened = began and not audiences.covers(began.page_audience, page.audience)
    if opened and "audience" not in edit.details:
        raise Overlapping(
            Merged(revision.own.prose.source, []),
            "This page was opened to more readers while you were writing, so nothing is saved yet. "
            "Check that your text is fit for them, then save again.",
        )
    return revision


def check_room_for_a_page(viewer: Viewer) -> None:
    pages = access.pages(viewer).filter(kind=Page.Kind.PAGE)
    advice = "Delete one that is no longer needed, or add to a page that is there."
    if pages.count() >= MOST_PAGES:
        raise Refusal(f"A notebook can have {MOST_PAGES:,} pages. {advice}")
    if not viewer.gm and pages.filter(seat=viewer.seat).count() >= MOST_BY_A_PLAYER:
        raise Refusal(f"A player can start {MOST_BY_A_PLAYER} pages. {advice}")


def _store(act: Act, page: Page, edit: Edit, revision: Revision) -> None:
    before = page.readers
    for name in set(settable(act.viewer, page)) & set(edit.details):
        setattr(page, name, edit.details[name])
    if not 0 < len(page.name) <= LONGEST_NAME:
        raise Refusal(f"Give the page a name, of up to {LONGEST_NAME} characters.", "name")
    if page.kind == Page.Kind.PAGE and page.audience and not page.seat.gm:
        page.audience = audiences.of({*audiences.seats(page.audience), page.seat.number})
    if page.pk and page.readers != before:
        act.noticed_by(before)
    versions.save_text(act, page, revision)
    act.done("", page.key)


@ledger.records(Verb.WRITE_PAGE)
def _start(act: Act, draft: list[Page], edit: Edit, revision: Revision, _: markup.Parsed) -> None:
    """The page comes in a list, since the ledger would try to read it afresh."""
    [page] = draft
    if page.character:
        page.character.refresh_from_db()
    if not access.may_start_page(act.viewer, page):
        raise Refusal("That page is not yours to write.")
    if found := existing(page):  # someone else began it meanwhile
        _check_may_edit(act, found)
        _store(act, found, edit, revise(act.viewer, found, edit))
        return
    if page.kind == Page.Kind.PAGE:
        check_room_for_a_page(act.viewer)
    elif not revision.own.prose.parts:
        raise Refusal("Write something first.", "body")
    _store(act, page, edit, revision)


def _check_may_edit(act: Act, page: Page) -> None:
    if page.state != Page.State.LIVE and access.keeps_page(act.viewer, page):
        raise Refusal(
            f"This page has been {page.state}, so nothing was saved. "
            "Copy your text, or save again once the page is restored."
        )
    if not access.may_edit_page(act.viewer, page):
        raise Refusal("You can no longer edit this page. Copy your text if you want to keep it.")


@ledger.records(Verb.EDIT_PAGE)
def _edit(act: Act, page: Page, edit: Edit, read: tuple[int, Revision], _: markup.Parsed) -> None:
    _check_may_edit(act, page)
    number, revision = read
    _store(act, page, edit, revision if number == page.version else revise(act.viewer, page, edit))


def save(by: Submission, page: Page, edit: Edit) -> Event:
    """For a `blank` page or a saved one. The event's result is the page's key.

    The text is read before the lock is taken. The ledger measures the quota by its last argument.
    """
    viewer = Viewer(by.campaign, by.seat)
    try:
        revision = revise(viewer, page, edit)
    except Refusal:
        if by.once and (earlier := by.campaign.events.filter(once=by.once).first()):
            return earlier
        raise
    if page.pk is None:
        return _start(by, [page], edit, revision, revision.own.prose)
    return _edit(by, page, edit, (page.version, revision), revision.own.prose)


def write_page(
    by: Submission,
    name: str,
    text: str,
    *,
    kind: str = Page.Kind.PAGE,
    character: Character | None = None,
    session: int | None = None,
    **details: Any,
) -> Event:
    """`details` are as an `Edit` has them. A recap, face or notes that exists gets the new text."""
    page = blank(Viewer(by.campaign, by.seat), kind, character=character, session=session)
    return save(by, page, Edit(text, {"name": name, **details} if name else details))


def edit_page(by: Submission, page: Page, text: str, **details: Any) -> Event:
    page.refresh_from_db()
    return save(by, page, Edit(text, details))
