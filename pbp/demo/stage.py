"""A demo campaign with its cast seated, and a clock that makes its posts days old."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime, timedelta

from django.utils import timezone

from pbp.accounts.models import User
from pbp.actions.campaigns import configuring
from pbp.actions.posts import images
from pbp.actions.seats import invitations
from pbp.actions.threads.arranging import arrange_thread
from pbp.campaigns.colours import Colour
from pbp.campaigns.models import Seat
from pbp.demo.player import Player
from pbp.ledger import Submission
from pbp.threads.models import Thread


class Stage:
    def __init__(
        self, users: Mapping[str, User], game: str, name: str, pitch: str, *, scene: str
    ) -> None:
        self._time = timezone.now() - timedelta(days=6)
        campaign = configuring.start(
            users["gm"], name=name, game=game, slug=game, pitch=pitch, at=self._time
        )
        self.game = campaign.rulebook
        names = ("gm", "player1", "player2", "player3")
        self.gm, *self.players = (Player(game, users[n], self.tick, stepwise=False) for n in names)
        invitations.invite(Submission(campaign, self.gm.seat), Seat.Role.PLAYER, 1)
        invite = campaign.invites.get()
        for player in self.players:
            invitations.accept(Submission(campaign, at=self.tick()), invite, player.user)
        invitations.revoke(self.gm.by, invite)
        arrange_thread(self.gm.by, self.gm.thread(), scene, Thread.Kind.SCENE)

    def dress(self, colour: Colour, picture: bytes) -> None:
        configuring.configure(self.gm.by, {"colour": colour.value})
        images.upload_campaign_picture(self.gm.by, picture)

    def tick(self) -> datetime:
        self._time = min(self._time + timedelta(minutes=23), timezone.now())
        return self._time

    def skip_to(self, *, hours_ago: float) -> None:
        """What is left open must be recent, or its deadline will have passed."""
        self._time = max(self._time, timezone.now() - timedelta(hours=hours_ago))
