"""A scripted member of a campaign, who writes posts and makes moves."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db import transaction

from games import core, fields
from pbp.access import Viewer
from pbp.accounts.models import User
from pbp.actions.play.moves import make_move
from pbp.actions.posts import posting, writing
from pbp.campaigns.models import Campaign, Event, Seat
from pbp.characters.models import Character
from pbp.keys import short_key
from pbp.ledger import Submission
from pbp.queries.scene import Move, Scene
from pbp.threads.models import Post, Thread

MOST_TAKES = 2000


class Player:
    """Every property reads the database afresh. `stepwise` is as in `fields.Values`."""

    def __init__(
        self,
        slug: str,
        user: User,
        clock: Callable[[], datetime | None] = lambda: None,
        *,
        stepwise: bool = True,
    ) -> None:
        self.slug, self.user, self.clock, self.stepwise = slug, user, clock, stepwise

    @property
    def seat(self) -> Seat:
        return Seat.objects.select_related("campaign").get(campaign__slug=self.slug, user=self.user)

    @property
    def campaign(self) -> Campaign:
        return Campaign.objects.get(slug=self.slug)

    @property
    def viewer(self) -> Viewer:
        seat = self.seat
        return Viewer(seat.campaign, seat)

    @property
    def by(self) -> Submission:
        seat = self.seat
        return Submission(seat.campaign, seat, nonce=short_key(), at=self.clock())

    @property
    def character(self) -> Character:
        return self.seat.characters.earliest("number")

    def thread(self, number: int = 1) -> Thread:
        return Thread.objects.get(campaign__slug=self.slug, number=number)

    def state(self, thread: int = 1) -> core.AnyTable:
        return Scene(self.campaign, self.thread(thread)).table

    def write(self, text: str, thread: int = 1, **voice: Any) -> Post:
        prose = posting.read_prose(self.viewer, text)
        event = writing.write_post(self.by, self.thread(thread), prose, **voice)
        return Post.objects.get(key=event.result)

    def moves(self, thread: int = 1) -> list[Move]:
        """The newest procedure's first, and one's own before those made for another."""
        scene, viewer = Scene(self.campaign, self.thread(thread)), self.viewer
        found: list[Move] = []
        for number, row in reversed(scene.rows.items()):
            found += scene.moves(viewer, scene.table.procedures[number].offers(scene.table), row)
        found += scene.moves(viewer, scene.game.offers(scene.table))
        return sorted(found, key=lambda move: move.proxy)

    def find(
        self, key: str, thread: int = 1, *, about: int | None = None, actor: int | None = None
    ) -> Move:
        moves = self.moves(thread)
        for move in moves:
            offer = move.offer
            if offer.key == key and about in (None, offer.about) and actor in (None, offer.by):
                return move
        raise LookupError(f"{key} is not among {[move.token for move in moves]}")

    def move(
        self,
        key: str,
        /,
        *,
        thread: int = 1,
        about: int | None = None,
        actor: int | None = None,
        text: str = "",
        until: Callable[[], object] = lambda: True,
        **values: object,
    ) -> Event:
        """Make an offered move, with its form as shown but for `values`.

        A script needs dice that fit its story, so the move is taken back until `until` holds.
        Only someone who holds the database can do that.
        """
        move = self.find(key, thread, about=about, actor=actor)
        answers = fields.filled(move.offer.fields, values)
        if not self.stepwise:
            answers = fields.returned(move.offer.fields, answers)
        prose, by = posting.read_prose(self.viewer, text), self.by
        for _ in range(MOST_TAKES):
            with transaction.atomic():
                take = Submission(by.campaign, by.seat, nonce=short_key(), at=by.at)
                event = make_move(take, self.thread(thread), move.token, answers, prose)
                if until():
                    return event
                transaction.set_rollback(True)
        raise LookupError(f"no dice for {key} fitted the story")
