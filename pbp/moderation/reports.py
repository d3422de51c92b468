"""Reporting a post, and closing a report."""

from __future__ import annotations

from django.db.models import Q

from games.refusal import Refusal
from pbp import access, audience, ledger
from pbp.access import Viewer
from pbp.ledger import Act, Submission
from pbp.moderation.models import Report
from pbp.moderation.seats import gms
from pbp.notices.telling import tell
from pbp.threads.models import Post

MOST_OPEN = 20


def concerns_a_gm(post: Post) -> bool:
    return post.seat is not None and post.seat.gm


def send(by: Submission, post: Post, reason: str, *, for_host: bool = False) -> None:
    """One for the host goes round the ledger, whose events the GMs read."""
    gms_see = not post.audience or audience.GMS in post.audience
    if for_host or concerns_a_gm(post) or not gms_see:
        _file(Viewer(by.campaign, by.seat), post, reason, for_host=True)
    else:
        report_post(by, post, reason)


def words_of(viewer: Viewer, post: Post, *, for_host: bool = True) -> str:
    """As the viewer sees it; for the GMs, without what is kept from them."""
    parts = access.parts(viewer).filter(post=post).order_by("id")
    if not for_host:
        parts = parts.filter(Q(audience=audience.EVERYONE) | Q(audience__contains=audience.GMS))
    return " ".join(parts.values_list("text", flat=True))


def _file(viewer: Viewer, post: Post, reason: str, *, for_host: bool) -> None:
    standing = Report.objects.filter(reporter=viewer.seat, open=True)
    if standing.count() >= MOST_OPEN:
        raise Refusal(f"The limit is {MOST_OPEN} open reports. Wait for those to be read.")
    report, new = Report.objects.get_or_create(
        campaign=viewer.campaign,
        post=post,
        reporter=viewer.seat,
        open=True,
        defaults={
            "reason": reason,
            "for_host": for_host,
            "quoted": words_of(viewer, post, for_host=for_host),
        },
    )
    if not new and (reason, for_host) != (report.reason, report.for_host):
        report.reason += f"\n\n{reason}" * (reason not in report.reason)
        report.for_host |= for_host
        report.save(update_fields=["reason", "for_host"])


@ledger.any_seat
def report_post(act: Act, post: Post, reason: str) -> None:
    _file(act.viewer, post, reason, for_host=False)
    tell(act, gms(act), "A post has been reported.", "gm/queue/")
    act.noticed_by(audience.GMS)


@ledger.upkeep
def close_report(act: Act, report: Report) -> None:
    if not report.open:
        raise Refusal("That report is already closed.")
    hidden = report.post.state == Post.State.HIDDEN
    act.set(report, open=False, outcome="The post was hidden." if hidden else "The GM read it.")
    tell(act, [report.reporter], f"Your report is closed. {report.outcome}", "")
    act.noticed_by(audience.GMS)
    act.done(f"Closed a report. {report.outcome}", report.post.key)
