"""Deleting or hiding a page, restoring it, and erasing a deleted one for good."""

from games.refusal import Refusal
from pbp import ledger
from pbp.access import Viewer
from pbp.access import notebook as access
from pbp.actions.notices.giving import tell
from pbp.actions.pages.writing import check_room_for_a_page
from pbp.actions.posts import reports
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.notebook.models import Page


def set_state(act: Act, page: Page, state: Page.State) -> None:
    page.state = state
    page.save(update_fields=["state"])
    act.noticed_by(page.watchers)


@ledger.records(Verb.DELETE_PAGE, anytime=True)
def delete_page(act: Act, page: Page) -> None:
    if not access.may_delete_page(act.viewer, page):
        raise Refusal("There is nothing here for you to delete.")
    set_state(act, page, Page.State.DELETED)
    others = page.seat_id != act.seat.pk
    act.done(f"Deleted the page “{page.name}”" if others else "", page.key)


@ledger.records(Verb.RESTORE_PAGE, anytime=True)
def restore_page(act: Act, page: Page) -> None:
    hidden = page.state == Page.State.HIDDEN
    if not (access.may_restore_page(act.viewer, page) if act.viewer.seat else hidden):
        raise Refusal("There is nothing here for you to restore.")
    if page.kind == Page.Kind.PAGE and act.viewer.seat:
        check_room_for_a_page(act.viewer)
    set_state(act, page, Page.State.LIVE)
    if act.viewer.seat:
        reports.reopen_for_host(page)
    act.done(f"Restored the page “{page.name}”" if hidden else "", page.key)


@ledger.records(Verb.HIDE_PAGE, gm=True, anytime=True)
def hide_page(act: Act, page: Page, reason: str) -> None:
    """It is left to its author and the GMs, and its author cannot bring it back."""
    if page.state == Page.State.HIDDEN:
        raise Refusal("This page is already hidden.")
    set_state(act, page, Page.State.HIDDEN)
    by = "The GM" if act.viewer.seat else "The site’s host"
    if page.seat != act.viewer.seat and access.keeps_page(Viewer(act.campaign, page.seat), page):
        tell(act, [page.seat], f"{by} hid a page of yours: {reason}", page.url)
    act.done(f"Hid the page “{page.name}”: {reason}", page.key)


@ledger.records(Verb.PURGE_PAGE, anytime=True)
def purge_page(act: Act, page: Page) -> None:
    if not access.may_purge_page(act.viewer, page):
        raise Refusal("There is nothing here for you to erase.")
    others = page.seat_id != act.seat.pk
    act.done(f"Erased the page “{page.name}” for good" if others else "", page.key)
    page.delete()
