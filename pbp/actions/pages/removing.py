"""Deleting a page, restoring it, and erasing a deleted one for good."""

from games.refusal import Refusal
from pbp import ledger
from pbp.access import notebook as access
from pbp.actions.pages.writing import check_room_for_a_page
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.notebook.models import Page


def set_state(act: Act, page: Page, state: Page.State) -> None:
    page.state = state
    page.save(update_fields=["state"])
    act.noticed_by(page.readers)


@ledger.records(Verb.DELETE_PAGE, anytime=True)
def delete_page(act: Act, page: Page) -> None:
    if not access.may_delete_page(act.viewer, page):
        raise Refusal("There is nothing here for you to delete.")
    set_state(act, page, Page.State.DELETED)
    others = page.seat_id != act.seat.pk
    act.done(f"Deleted the page “{page.name}”" if others else "", page.key)


@ledger.records(Verb.RESTORE_PAGE, anytime=True)
def restore_page(act: Act, page: Page) -> None:
    if not access.may_restore_page(act.viewer, page):
        raise Refusal("There is nothing here for you to restore.")
    if page.kind == Page.Kind.PAGE:
        check_room_for_a_page(act.viewer)
    set_state(act, page, Page.State.LIVE)
    act.done("", page.key)


@ledger.records(Verb.PURGE_PAGE, anytime=True)
def purge_page(act: Act, page: Page) -> None:
    if not access.may_purge_page(act.viewer, page):
        raise Refusal("There is nothing here for you to erase.")
    others = page.seat_id != act.seat.pk
    act.done(f"Erased the page “{page.name}” for good" if others else "", page.key)
    page.delete()
