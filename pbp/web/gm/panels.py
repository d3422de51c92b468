"""What the GM's panels show."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from django.http import HttpRequest

from games.core import Place
from games.refusal import Refusal
from games.roster import MOST_IN_PARTY
from pbp import links
from pbp.access import Viewer
from pbp.actions.play import moves
from pbp.campaigns.models import Party
from pbp.characters.models import Character
from pbp.queries.cast import Cast
from pbp.queries.scene import Scenes, main_of
from pbp.queries.threads import with_open_tests
from pbp.queries.whereabouts import Whereabouts
from pbp.threads.models import Thread
from pbp.web.characters.glances import MOST_GLANCES, Glance, glances
from pbp.web.npcs.rows import NpcPanel, npc_panel
from pbp.web.play.display import Buttons, Card, SceneDisplay
from pbp.web.play.forms import OfferForm
from pbp.web.submissions import posted

MOST_PARTIES = 12  # on the page


@dataclass
class PartyPanel:
    party: Party
    display: SceneDisplay
    calls: Buttons
    members: list[Glance]
    more: bool  # than the page has room for
    size: int  # its player characters in play
    most: int = MOST_IN_PARTY


class Panels:
    """Everything on the GM's page, in as many queries for many scenes as for one."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.campaign = viewer, viewer.campaign
        self.cast = Cast(self.campaign)
        self.url = links.to("gm", self.campaign.slug)
        self._scenes = Scenes(self.campaign, self.cast)
        self._displays: dict[int, SceneDisplay] = {}

    @cached_property
    def _where(self) -> Whereabouts:
        return Whereabouts(self.campaign, self.cast)

    def display(self, thread: Thread) -> SceneDisplay:
        if thread.pk not in self._displays:
            scene = self._scenes.of(thread)
            self._displays[thread.pk] = SceneDisplay(self.viewer, scene, self.url)
        return self._displays[thread.pk]

    def open_tests(self) -> list[tuple[SceneDisplay, Card]]:
        displays = [self.display(thread) for thread in with_open_tests(self.viewer)]
        tests = [(display, card) for display in displays for card in display.cards]
        return sorted(tests, key=lambda test: not test[1].mine)

    @cached_property
    def _parties(self) -> list[tuple[Party, list[Character]]]:
        members: dict[int, list[Character]] = defaultdict(list)
        for who in self.cast.played:
            if not who.npc:
                members[who.party_id].append(who)
        every = self.campaign.parties.order_by("number")
        return [(each, members[each.pk]) for each in every if members[each.pk] or each.number == 1]

    def parties(self) -> list[PartyPanel]:
        panels, room = [], MOST_GLANCES
        for party, members in self._parties[:MOST_PARTIES]:
            display = self.display(main_of(self._where.scenes, party))
            calls = display.buttons(Place.POST)
            every = glances(display, members)
            size = sum(who.status == who.Status.ACTIVE for who in members)
            panels.append(PartyPanel(party, display, calls, every[:room], len(every) > room, size))
            room = max(0, room - len(every))
        return panels

    def other_parties(self) -> list[tuple[Party, Thread]]:
        """Those with no room on the page, each with the scene whose side has its panels."""
        rest = self._parties[MOST_PARTIES:]
        return [(party, main_of(self._where.scenes, party)) for party, _ in rest]

    def npcs(self, display: SceneDisplay) -> NpcPanel:
        """Once the group has split, each row's buttons act in the scene that it is in."""
        where = self._where
        panel = npc_panel(display, (party for _, party in where.parties))
        if len(where.scenes) == 1:
            return panel
        homes = ((row, where.of(row.entry.first)) for row in panel.rows)
        rows = [replace(row, display=self.display(home), acts_in=home.title) for row, home in homes]
        return replace(panel, rows=rows)

    def closing_form(self, request: HttpRequest, refusal: Refusal | None = None) -> OfferForm:
        offer = moves.closing(self.display(main_of(self._where.scenes)).scene)
        return OfferForm(offer, posted(request), refusal, prefix="close")
