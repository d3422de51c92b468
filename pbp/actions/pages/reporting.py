"""Reporting a page, which may have had several writers."""

from __future__ import annotations

from pbp import ledger
from pbp.access import Viewer
from pbp.access import notebook as access
from pbp.actions.posts import reports
from pbp.campaigns.models import Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act, Submission
from pbp.limits import rates
from pbp.notebook.models import Page


def text_of(viewer: Viewer, page: Page) -> str:
    parts = access.page_parts(viewer).filter(page=page).order_by("id")
    return f"{page.name}: " + " ".join(parts.values_list("text", flat=True))


def _last_writer(viewer: Viewer, page: Page, *, gm: bool) -> Seat | None:
    """Of those whom the reporter knows to have written in it, other than themself."""
    versions = access.page_versions(viewer).filter(page=page).exclude(seat=viewer.seat)
    gms = {"seat__role__in": Seat.GM_ROLES}
    saved = (versions.filter(**gms) if gm else versions.exclude(**gms)).order_by("number")
    last = saved.select_related("seat").only("seat").last()
    return last.seat if last else None


def concerns_a_gm(viewer: Viewer, page: Page) -> bool:
    return bool(_last_writer(viewer, page, gm=True)) and not _last_writer(viewer, page, gm=False)


def _file(viewer: Viewer, page: Page, reason: str, *, for_host: bool) -> None:
    writer = _last_writer(viewer, page, gm=for_host) or _last_writer(viewer, page, gm=False)
    reports.file(viewer, page, reason, text_of(viewer, page), for_host=for_host, writer=writer)


def send(by: Submission, page: Page, reason: str, *, for_host: bool = False) -> None:
    """A report to the host bypasses the ledger, since the GMs read its events."""
    rates.spend(by.seat.user_id if by.seat else None, rates.REPORTS)
    viewer = Viewer(by.campaign, by.seat)
    if for_host or concerns_a_gm(viewer, page):
        _file(viewer, page, reason, for_host=True)
    else:
        report_page(by, page, reason)


@ledger.records(Verb.REPORT_PAGE, anytime=True)
def report_page(act: Act, page: Page, reason: str) -> None:
    _file(act.viewer, page, reason, for_host=False)
    reports.tell_gms(act, "A page has been reported.")
