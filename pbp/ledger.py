"""The one door for changes to a game.

An action locks its campaign, ignores a repeated submission, does its work and records an event
with before and after values, all in one transaction.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Protocol

from django.db import models, transaction
from django.db.models import F, Max, QuerySet
from django.utils import timezone

from games.refusal import Refusal
from pbp import audience
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Change, Event, Seat
from pbp.campaigns.verbs import NEED_THE_GAME
from pbp.limits import admission
from pbp.naming import spans_of
from pbp.queries.ledger_rows import earlier_events, events_of_draft, locked_campaign, seat_now

P = ParamSpec("P")


@dataclass(frozen=True)
class Submission:
    """Who asks for a change. With no seat it is the site itself, which never rolls."""

    campaign: Campaign
    seat: Seat | None = None
    once: str = ""  # the same for a form that is sent again
    nonce: str = ""
    commitment: str | None = None  # as the form carried it; None outside a form
    at: datetime | None = None  # given by the site's own work, which meets no account's limits
    form: str = ""  # the form's own token
    draft: str = ""  # how `once` starts for any wording of this text, if it may be sent only once


class AlreadySent(Refusal):
    """A draft was sent again, perhaps reworded or from another device."""

    def __init__(self, event: Event) -> None:
        super().__init__("It went through the first time.")
        self.event = event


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
        """Say what happened, for the GM's log, and name what was made, for the view.

        A summary that names an account is made with `naming`.
        """
        self.event.summary, self.event.result = str(summary), str(result)
        self.event.named = spans_of(summary)

    def added(self, sheet: object, copies: int = 1) -> None:
        """Count new characters towards their maker's quota: no row of theirs says who that is."""
        self.event.added = (self.event.added or 0) + copies * len(json.dumps(sheet))

    def noticed_by(self, who: str = audience.EVERYONE) -> None:
        """Have these people's open pages refresh."""
        self._noticed.append(who)

    def _close(self) -> None:
        Change.objects.bulk_create(self._changes)
        self.event.save(update_fields=["verb", "summary", "named", "result", "rolled", "added"])
        who = audience.any_of(self._noticed)
        if who == audience.EVERYONE:
            Campaign.objects.filter(pk=self.campaign.pk).update(revision=F("revision") + 1)
        elif who != audience.NOBODY:
            seats = self.campaign.seats.all()
            told = [seat.pk for seat in seats if Viewer(self.campaign, seat).sees(who)]
            Seat.objects.filter(pk__in=told).update(revision=F("revision") + 1)


Work = Callable[Concatenate[Act, P], None]
Action = Callable[Concatenate[Submission, P], Event]


class Decorator(Protocol):
    def __call__(self, work: Work[P], /) -> Action[P]: ...


def _plain(value: object) -> object:
    """A value as JSON that means the same on another site, where ids differ."""
    if isinstance(value, Campaign):
        return ""
    if isinstance(value, models.Model):
        return getattr(value, "number", None) or getattr(value, "key", "")
    return value.isoformat() if isinstance(value, date) else value


def next_number(siblings: QuerySet[Any]) -> int:
    return int(siblings.aggregate(last=Max("number"))["last"] or 0) + 1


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


def records(verb: str, *, gm: bool = False, anytime: bool = False) -> Decorator:
    """Make a function an action, whose events have this verb. Models passed to it are read afresh.

    `gm` keeps it to the GMs. `anytime` lets in readers and the muted, and holds after the campaign
    has ended.
    """

    def decorate(work: Work[P]) -> Action[P]:
        @wraps(work)
        def enter(by: Submission, /, *args: P.args, **kwargs: P.kwargs) -> Event:
            with transaction.atomic():
                [campaign] = locked_campaign(by.campaign)
                [seat] = seat_now(campaign, by.seat) if by.seat else [None]
                if by.once and (earlier := earlier_events(campaign, by.once)):
                    return earlier[0]
                if by.draft and (earlier := events_of_draft(campaign, by.draft)):
                    raise AlreadySent(earlier[0])
                _admit(campaign, seat, gm=gm, anytime=anytime)
                if campaign.game_missing and verb in NEED_THE_GAME:
                    raise Refusal(campaign.needs_game)
                arguments = (*args, *kwargs.values())
                if seat and seat.user_id and by.at is None:
                    admission.admit(seat.user_id, str(verb), arguments)
                for argument in arguments:
                    if isinstance(argument, models.Model):
                        argument.refresh_from_db()
                act = Act(by, campaign, seat, str(verb))
                work(act, *args, **kwargs)
                act._close()
                return act.event

        return enter

    return decorate


# For programs outside pbp. Their verb is the function's name, which a rename would change.


def action(work: Work[P], *, gm: bool = False, anytime: bool = False) -> Action[P]:
    return records(work.__name__, gm=gm, anytime=anytime)(work)


def gm_action(work: Work[P]) -> Action[P]:
    return action(work, gm=True)


def upkeep(work: Work[P]) -> Action[P]:
    return action(work, gm=True, anytime=True)


def any_seat(work: Work[P]) -> Action[P]:
    return action(work, anytime=True)
