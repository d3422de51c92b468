"""The one door for changes to a game.

An action locks its campaign, ignores a repeated submission, does its work and records an event
with before and after values, all in one transaction.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.db import models, transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from games.refusal import Refusal
from pbp import audience
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Change, Event, Seat
from pbp.prepared import prepared

P = ParamSpec("P")


@dataclass(frozen=True)
class Submission:
    """Who asks for a change. With no seat it is the site itself, which never rolls."""

    campaign: Campaign
    seat: Seat | None = None
    once: str = ""  # the same for a form that is sent again
    nonce: str = ""
    commitment: str | None = None  # as the form carried it; None outside a form
    at: datetime | None = None
    form: str = ""  # the form's own token


class Act:
    """One action in progress, holding its campaign's lock."""

    def __init__(self, by: Submission, campaign: Campaign, seat: Seat | None, verb: str) -> None:
        self.submission = by
        self.campaign = campaign
        self.viewer = Viewer(campaign, seat)
        self.now = by.at or timezone.now()
        self.event = Event.objects.create(
            campaign=campaign,
            seat=seat,
            by_gm=self.viewer.gm,
            verb=verb,
            at=self.now,
            session=campaign.session,
            once=by.once,
        )
        self._changes: list[Change] = []
        self._noticed: list[str] = []

    @property
    def seat(self) -> Seat:
        if self.viewer.seat is None:
            raise RuntimeError(f"{self.event.verb} needs a seat")
        return self.viewer.seat

    def set(self, target: models.Model, **values: object) -> bool:
        """Change and save fields, recording their old values. Says whether any differed."""
        changed = {name: new for name, new in values.items() if getattr(target, name) != new}
        for name, new in changed.items():
            self._changes.append(
                Change(
                    event=self.event,
                    campaign=self.campaign,
                    kind=str(target._meta.model_name),
                    target=str(_plain(target)),
                    field=name,
                    before=_plain(getattr(target, name)),
                    after=_plain(new),
                )
            )
            setattr(target, name, new)
        if changed:
            target.save(update_fields=changed)
        return bool(changed)

    def done(self, summary: str, result: object = "") -> None:
        """Say what happened, for the GM's log, and name what was made, for the view."""
        self.event.summary, self.event.result = summary, str(result)

    def noticed_by(self, who: str = audience.EVERYONE) -> None:
        """Have these people's open pages refresh."""
        self._noticed.append(who)

    def _close(self) -> None:
        Change.objects.bulk_create(self._changes)
        self.event.save(update_fields=["verb", "summary", "result", "rolled"])
        who = audience.any_of(self._noticed)
        if who == audience.EVERYONE:
            Campaign.objects.filter(pk=self.campaign.pk).update(revision=F("revision") + 1)
        elif who != audience.NOBODY:
            seats = self.campaign.seats.all()
            told = [seat.pk for seat in seats if Viewer(self.campaign, seat).sees(who)]
            Seat.objects.filter(pk__in=told).update(revision=F("revision") + 1)


def _plain(value: object) -> object:
    """A value as JSON that means the same on another site, where ids differ."""
    if isinstance(value, Campaign):
        return ""
    if isinstance(value, models.Model):
        return getattr(value, "number", None) or getattr(value, "key", "")
    return value.isoformat() if isinstance(value, date) else value


def next_number(siblings: QuerySet[Any]) -> int:
    return int(siblings.aggregate(last=Max("number"))["last"] or 0) + 1


@prepared
def _locked(campaign: Campaign) -> QuerySet[Campaign]:
    return Campaign.objects.select_for_update(no_key=True).filter(pk=campaign.pk)


@prepared
def _seat(campaign: Campaign, seat: Seat) -> QuerySet[Seat]:
    return Seat.objects.filter(pk=seat.pk, campaign=campaign)


@prepared
def _earlier(campaign: Campaign, once: str) -> QuerySet[Event]:
    return Event.objects.filter(campaign=campaign, once=once)


def _admit(campaign: Campaign, seat: Seat | None, *, gm: bool, anytime: bool) -> None:
    """The view checked too, but the table may have changed before the lock was taken."""
    if seat is None:
        return
    if not seat.active:
        raise Refusal("You no longer have a seat at this table.")
    if gm and not seat.gm:
        raise Refusal("Only a GM can do that.")
    if anytime:
        return
    if not seat.plays:
        raise Refusal("Readers can follow the game, but not take part in it.")
    if campaign.status == Campaign.Status.ENDED:
        raise Refusal("This campaign has ended.")
    if seat.muted and not seat.gm:
        raise Refusal("The GM has muted you in this campaign.")


def action(
    work: Callable[Concatenate[Act, P], None], *, gm: bool = False, anytime: bool = False
) -> Callable[Concatenate[Submission, P], Event]:
    """Make `work` an action, whose verb is its name. Models passed to it are read afresh.

    `anytime` lets in readers and the muted, and holds after the campaign has ended.
    """

    @wraps(work)
    def enter(by: Submission, /, *args: P.args, **kwargs: P.kwargs) -> Event:
        with transaction.atomic():
            [campaign] = _locked(by.campaign)
            [seat] = _seat(campaign, by.seat) if by.seat else [None]
            if by.once and (earlier := _earlier(campaign, by.once)):
                return earlier[0]
            _admit(campaign, seat, gm=gm, anytime=anytime)
            for argument in (*args, *kwargs.values()):
                if isinstance(argument, models.Model):
                    argument.refresh_from_db()
            act = Act(by, campaign, seat, work.__name__)
            work(act, *args, **kwargs)
            act._close()
            return act.event

    return enter


def gm_action(
    work: Callable[Concatenate[Act, P], None],
) -> Callable[Concatenate[Submission, P], Event]:
    return action(work, gm=True)


def upkeep(
    work: Callable[Concatenate[Act, P], None],
) -> Callable[Concatenate[Submission, P], Event]:
    """A GM's action that is still allowed once the campaign has ended."""
    return action(work, gm=True, anytime=True)


def any_seat(
    work: Callable[Concatenate[Act, P], None],
) -> Callable[Concatenate[Submission, P], Event]:
    """An action that every seat may always take, such as leaving."""
    return action(work, anytime=True)
