"""Reporting a post, and filing and closing any report."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from django.db import transaction

from games.refusal import Refusal
from pbp import audience, ledger, links
from pbp.access import Viewer
from pbp.actions.notices.giving import give, other_gms, tell, tell_outsider
from pbp.campaigns.models import Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act, Submission
from pbp.limits import rates
from pbp.maps.models import Map
from pbp.moderation.models import Report
from pbp.notebook.models import Page
from pbp.notices.models import Notice
from pbp.queries.posts import text_of
from pbp.threads.models import Post

MOST_OPEN = 20
LONGEST = 10_000  # characters in one report, with all that its reporter has added to it


def concerns_a_gm(post: Post) -> bool:
    return post.seat is not None and post.seat.gm


def send(by: Submission, post: Post, reason: str, *, for_host: bool = False) -> None:
    """A report to the host bypasses the ledger, since the GMs read its events."""
    rates.spend(by.seat.user_id if by.seat else None, rates.REPORTS)
    gms_see = not post.audience or audience.GMS in post.audience
    if for_host or concerns_a_gm(post) or not gms_see:
        _file(Viewer(by.campaign, by.seat), post, reason, for_host=True)
    else:
        report_post(by, post, reason)


def _file(viewer: Viewer, post: Post, reason: str, *, for_host: bool) -> None:
    file(viewer, post, reason, text_of(viewer, post, for_host=for_host), for_host=for_host)


def _about(thing: Post | Page | Map) -> dict[str, Any]:
    kind = str(thing._meta.model_name)
    return {"about": kind, kind: thing}


@transaction.atomic
def file(
    viewer: Viewer,
    thing: Post | Page | Map,
    reason: str,
    quoted: str,
    *,
    for_host: bool,
    writer: Seat | None = None,
) -> None:
    """The host and the GMs each get their own, so neither sees what was meant for the other."""
    standing = Report.objects.filter(reporter=viewer.seat, open=True)
    if standing.count() >= MOST_OPEN:
        raise Refusal(f"The limit is {MOST_OPEN} open reports. Wait for those to be read.")
    report, new = Report.objects.get_or_create(
        campaign=viewer.campaign,
        **_about(thing),
        writer=writer,
        reporter=viewer.seat,
        open=True,
        for_host=for_host,
        defaults={"reason": reason, "quoted": quoted},
    )
    if not new and reason not in report.reason:
        report.reason += f"\n\n{reason}"
        if len(report.reason) > LONGEST:
            limit = f"{LONGEST:,} characters in your reports of one {report.about}"
            raise Refusal(f"The limit is {limit}.")
        report.save(update_fields=["reason"])


def reopen_for_host(post: Post | Page) -> None:
    """The host could not hide a post that was already down, so its return needs another look."""
    filed = Report.objects.filter(**_about(post), for_host=True)
    settled = filed.exclude(reporter__in=filed.filter(open=True).values("reporter"))
    latest = dict(settled.order_by("id").values_list("reporter", "id"))
    filed.filter(pk__in=latest.values()).update(open=True, outcome="")


@ledger.records(Verb.REPORT_POST, anytime=True)
def report_post(act: Act, post: Post, reason: str) -> None:
    _file(act.viewer, post, reason, for_host=False)
    tell_gms(act, "A post has been reported.")


def tell_gms(act: Act, text: str) -> None:
    tell(act, other_gms(act), text, links.to("queue", act.campaign.slug))
    act.noticed_by(audience.GMS)


def tell_reporter(report: Report, text: str, now: datetime) -> None:
    """They may have left, or been removed by the very GM whom they reported."""
    seat = report.reporter
    if seat.active:
        give([Notice(seat=seat, kind=Notice.Kind.TOLD, text=text, named=[], created=now)])
    else:
        tell_outsider(report.campaign, seat.user_id, text, now)


@ledger.records(Verb.CLOSE_REPORT, gm=True, anytime=True)
def close_report(act: Act, report: Report) -> None:
    if not report.open:
        raise Refusal("That report is already closed.")
    outcome = f"The {report.about} was hidden." if report.state == "hidden" else "The GM read it."
    act.set(report, open=False, outcome=outcome)
    tell_reporter(report, f"Your report is closed. {report.outcome}", act.now)
    act.noticed_by(audience.GMS)
    act.done(f"Closed a report. {report.outcome}", report.post.key if report.post else "")
