"""What the GM's page shows."""

from __future__ import annotations

from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse

from games.core import Place
from games.refusal import Refusal
from pbp import access, web
from pbp.access import Viewer
from pbp.campaigns.models import Party
from pbp.characters.models import Character
from pbp.play import actions
from pbp.play.cards import Buttons, Card, Desk
from pbp.play.cast import Cast
from pbp.play.forms import OfferForm
from pbp.play.scene import Scene, main_thread
from pbp.prepared import prepared
from pbp.threads.models import Thread


@dataclass
class Glance:
    character: Character
    player: str
    view: object
    buttons: Buttons


@dataclass
class PartyPanel:
    party: Party
    desk: Desk
    calls: Buttons
    members: list[Glance]


@prepared
def _busy_threads(viewer: Viewer) -> QuerySet[Thread]:
    busy = access.threads(viewer).filter(pk__in=access.procedures(viewer).values("thread"))
    return busy.select_related("party").order_by("number")


class Panels:
    """Everything on the GM's page, with each thread's scene loaded once."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.campaign = viewer, viewer.campaign
        self.cast = Cast(self.campaign)
        self.url = reverse("gm", args=[self.campaign.slug])
        self._desks: dict[int, Desk] = {}

    def desk(self, thread: Thread) -> Desk:
        if thread.pk not in self._desks:
            scene = Scene(self.campaign, thread, cast=self.cast)
            self._desks[thread.pk] = Desk(self.viewer, scene, self.url)
        return self._desks[thread.pk]

    def open_tests(self) -> list[tuple[Desk, Card]]:
        desks = [self.desk(thread) for thread in _busy_threads(self.viewer)]
        tests = [(desk, card) for desk in desks for card in desk.cards]
        return sorted(tests, key=lambda test: not test[1].mine)

    def _glances(self, desk: Desk, characters: list[Character]) -> list[Glance]:
        scene = desk.scene
        return [
            Glance(
                who,
                str(self.cast.player_of(who.number) or ""),
                scene.game.sheet_view(scene.table, who.number),
                desk.buttons(Place.CHARACTER, about=who.number),
            )
            for who in characters
            if who.status == Character.Status.ACTIVE
        ]

    def parties(self) -> list[PartyPanel]:
        players = [who for who in self.cast.characters.values() if not who.npc]
        panels = []
        for party in self.campaign.parties.order_by("number"):
            members = [who for who in players if who.party_id == party.pk]
            if members or party.number == 1:
                desk = self.desk(main_thread(self.campaign, party))
                calls = desk.buttons(Place.POST)
                panels.append(PartyPanel(party, desk, calls, self._glances(desk, members)))
        return panels

    def npcs(self, desk: Desk) -> list[Glance]:
        return self._glances(desk, [who for who in self.cast.characters.values() if who.npc])

    def closing_form(self, request: HttpRequest, refusal: Refusal | None = None) -> OfferForm:
        offer = actions.closing(self.desk(main_thread(self.campaign)).scene)
        return OfferForm(offer, web.posted(request), refusal, prefix="close")
