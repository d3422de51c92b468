"""NPCs as the GM's lists show them: a squad is one row."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from django.contrib import messages
from django.http import HttpRequest

from games.npc_hooks import WHOLE_SQUAD
from games.words import listed
from pbp import links
from pbp.access import Viewer
from pbp.actions.characters.npcs import MOST_AT_ONCE
from pbp.characters.models import Character
from pbp.queries import squads
from pbp.web.characters.glances import Glance
from pbp.web.play.display import Buttons, SceneDisplay

MOST_IN_PANEL = 100  # each brings a sheet and its buttons, so thousands would make a huge page


@dataclass
class Member:
    glance: Glance
    hurt: str
    fallen: bool

    @property
    def buttons(self) -> Buttons:
        every = self.glance.buttons
        own = [each for each in every.own if not each.move.offer.key.endswith(WHOLE_SQUAD)]
        return replace(every, own=own)


@dataclass
class NpcRow:
    display: SceneDisplay
    entry: squads.Entry
    in_panel: bool = True
    acts_in: str = ""  # its scene's title, in a list that spans several
    largest = MOST_AT_ONCE

    @cached_property
    def members(self) -> list[Member]:
        game, table = self.display.scene.game, self.display.scene.table
        return [
            Member(
                Glance(self.display, who),
                game.hurt(table.settings, table.sheet(who.number)),
                game.has_fallen(table.settings, table.sheet(who.number)),
            )
            for who in self.entry.members
        ]

    @property
    def buttons(self) -> Buttons:
        every = (button for member in self.members for button in member.glance.buttons.own)
        shared = [each for each in every if each.move.offer.key.endswith(WHOLE_SQUAD)]
        return Buttons(shared, [], f"more-squad-{self.entry.first.number}")

    @property
    def fallen(self) -> bool:
        return all(member.fallen for member in self.members)

    @property
    def fallen_names(self) -> str:
        return listed(each.glance.character.name for each in self.members if each.fallen)

    @property
    def partly_fallen(self) -> bool:
        return any(member.fallen for member in self.members) and not self.fallen

    @property
    def cut(self) -> list[Character]:
        """The newest of those who have left its head count."""
        everyone, squad = self.display.scene.cast.characters.values(), self.entry.first.squad
        return [who for who in everyone if who.cut and who.squad == squad][-self.largest :]

    @property
    def damage(self) -> str:
        if not self.entry.first.squad:
            return self.members[0].hurt
        fallen = sum(member.fallen for member in self.members)
        hurt = sum(bool(member.hurt) and not member.fallen for member in self.members)
        tally = {"unhurt": len(self.members) - hurt - fallen, "hurt": hurt, "out": fallen}
        return ", ".join(f"{number} {state}" for state, number in tally.items() if number)


def npc_rows(display: SceneDisplay) -> list[NpcRow]:
    """Those in play whose sheets the viewer may read."""
    npcs = (
        who
        for who in display.scene.cast.characters.values()
        if who.npc and who.status == Character.Status.ACTIVE and display.viewer.reads_sheet(who)
    )
    rows, room = [], MOST_IN_PANEL
    for entry in reversed(squads.entries(npcs)):  # the newest are the likeliest to be in use
        room -= len(entry.members)
        rows.append(NpcRow(display, entry, in_panel=room >= 0))
    return rows[::-1]


def squad_of(display: SceneDisplay, character: Character) -> NpcRow | None:
    if not character.squad:
        return None
    everyone = display.scene.cast.characters.values()
    found = squads.entries(who for who in everyone if who.squad == character.squad)
    return NpcRow(display, found[0]) if found else None


def list_url(viewer: Viewer) -> str:
    return links.to("characters", viewer.campaign.slug) + "#npcs"


def confirm(request: HttpRequest, text: str) -> None:
    """A scene's page opens at its reply box, so there the message is shown by the box."""
    messages.success(request, text, extra_tags="by-the-box")
