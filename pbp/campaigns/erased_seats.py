"""Mending the seats of accounts that release 0.1 erased, on an upgrade and on an import.

That release did not mark such a seat, and let a GM give it to someone else with all that it held.
A migration runs this, so it takes its models from the registry that it is given.
"""

from __future__ import annotations

from typing import Any

from django.db.models import Max, Q

from pbp import audience
from pbp.campaigns.verbs import Verb


def _former(seat: Any) -> str:
    """No username has a space, so only erasing gave a seat this name."""
    return f"Former member {seat.number}"


def mend(apps: Any, campaign: int | None = None) -> None:
    """Once only, in one campaign or in all."""
    erasures = apps.get_model("campaigns.Event").objects.filter(verb=Verb.FORGET_MEMBER)
    erasures = erasures.filter(campaign=campaign) if campaign else erasures
    seats = apps.get_model("campaigns.Seat").objects
    renamings = apps.get_model("campaigns.Change").objects.filter(kind="seat", field="name")
    for seat in list(seats.filter(campaign__in=erasures.values("campaign")).order_by("pk")):
        if seat.name == _former(seat):
            seats.filter(pk=seat.pk).update(erased=True)
            continue
        history = renamings.filter(campaign=seat.campaign_id, target=str(seat.number))
        for change in history.order_by("-id"):
            if change.before == _former(seat) != change.after:
                _Split(apps, seat, change.event).run()
                break


class _Split:
    """Moves what came before a seat's claim to a new, erased seat.

    The holder keeps the number and the roller, which the signed roll log names for good.
    """

    def __init__(self, apps: Any, seat: Any, claim: Any) -> None:
        self.apps, self.seat, self.claim = apps, seat, claim
        self.campaign, self.mark = seat.campaign_id, f",{seat.number},"
        self.events = self.rows("campaigns.Event").filter(campaign=self.campaign)
        self.posts = self.rows("threads.Post").filter(thread__campaign=self.campaign)
        seats = self.rows("campaigns.Seat").filter(campaign=self.campaign)
        self.former = seats.create(
            campaign_id=self.campaign,
            number=seats.aggregate(last=Max("number"))["last"] + 1,
            name=_former(seat),
            role="player",
            status="gone",
            erased=True,
        )

    def rows(self, label: str) -> Any:
        return self.apps.get_model(label).objects.all()

    def run(self) -> None:
        seat, former, at = self.seat, self.former, self.claim.at
        old_posts = self.posts.filter(event__lt=self.claim.pk)
        self.events.filter(seat=seat, pk__lt=self.claim.pk).update(seat=former)
        old_posts.filter(seat=seat).update(seat=former)
        self.rows("writing.Image").filter(seat=seat, created__lt=at).update(seat=former)
        self.rows("moderation.Report").filter(reporter=seat, created__lt=at).update(reporter=former)
        self._take_back_secrets(old_posts, self._take_back_threads())

    def _swapped(self, who: str) -> str:
        seats = audience.seats(who)
        if self.seat.number not in seats:
            return who
        seats = seats - {self.seat.number} | {self.former.number}
        return audience.of(seats, gms=audience.GMS in who)

    def _take_back(self, rows: Any) -> None:
        held = rows.filter(audience__contains=self.mark)
        for who in set(held.values_list("audience", flat=True)):
            held.filter(audience=who).update(audience=self._swapped(who))

    def _take_back_threads(self) -> list[Any]:
        """Gives those that stay open: started, opened to the holder or written in since."""
        since = self.events.filter(pk__gt=self.claim.pk)
        started = since.filter(verb=Verb.START_THREAD).values_list("result", flat=True)
        changes = self.rows("campaigns.Change").filter(event__in=since, kind="thread")
        opened = changes.filter(field="audience").values_list("target", flat=True)
        threads = self.rows("threads.Thread").filter(campaign=self.campaign)
        kept = threads.filter(
            Q(number__in=[int(each) for each in (*started, *opened) if each.isdecimal()])
            | Q(pk__in=self.posts.filter(seat=self.seat).values("thread"))
        )
        self._take_back(threads.exclude(pk__in=kept))
        return list(kept.exclude(audience=audience.EVERYONE))

    def _granted_characters(self) -> set[int]:
        """The event of a grant names its character only in words."""
        grants = self.events.filter(pk__gt=self.claim.pk, verb=Verb.GRANT_SECRETS)
        said = tuple(grants.values_list("summary", flat=True))
        return {
            who.number
            for who in self.rows("characters.Character").filter(seat=self.seat)
            if f"Let {self.seat.name} read the old secrets of {who.name}" in said
        }

    def _take_back_secrets(self, posts: Any, open_threads: list[Any]) -> None:
        parts, characters = (
            self.rows("threads.Part").filter(post__in=posts),
            self._granted_characters(),
        )
        held = parts.filter(audience__contains=self.mark, current=True, secret__isnull=False)
        granted = parts.filter(
            pk__in=[pk for pk, to in held.values_list("pk", "characters") if characters & {*to}]
        )
        self._take_back(parts.exclude(pk__in=granted))
        self._take_back(posts.exclude(pk__in=granted.values("post")))

        before = Q(post__in=posts) | Q(post=None, time__lt=f"{self.claim.at:%Y-%m-%dT%H:%M:%SZ}")
        entries = self.rows("rolls.Entry").filter(before, campaign=self.campaign)
        entries = entries.exclude(post__in=granted.filter(html__contains="roll-tag").values("post"))
        for thread in open_threads:
            entries = entries.exclude(post__thread=thread, audience=thread.audience)
        self._take_back(entries)

        # An edit reads a secret's names as they were pinned, and would hand it over again.
        for pk, names in list(posts.exclude(names={}).values_list("pk", "names")):
            theirs = [person for person in names.values() if person["seat"] == self.seat.number]
            for person in theirs:
                person["seat"] = self.former.number
            if theirs:
                posts.filter(pk=pk).update(names=names)
