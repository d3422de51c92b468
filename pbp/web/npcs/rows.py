"""NPCs as the GM's lists show them: a squad is one row."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from django.contrib import messages
from django.http import HttpRequest

from games import core
from games.npc_hooks import WHOLE_SQUAD
from games.words import listed, name_order
from pbp import links
from pbp.access import Viewer
from pbp.actions.characters.npcs import MOST_AT_ONCE
from pbp.characters.models import Character
from pbp.queries import squads
from pbp.queries.character_rows import Row
from pbp.web.characters.glances import Glance
from pbp.web.play.display import Buttons, SceneDisplay

# Each NPC with a row brings a sheet and its buttons, which take time to draw.
MOST_IN_PANEL = 100
MOST_UNMET = 10  # of those in no scene, and the rest of a squad that this cuts through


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
        members = self.display.scene.cast.characters.of_squad(self.entry.first.squad)
        return [who for who in members if who.cut][-self.largest :]

    @property
    def damage(self) -> str:
        if not self.entry.first.squad:
            return self.members[0].hurt
        fallen = sum(member.fallen for member in self.members)
        hurt = sum(bool(member.hurt) and not member.fallen for member in self.members)
        tally = {"unhurt": len(self.members) - hurt - fallen, "hurt": hurt, "out": fallen}
        return ", ".join(f"{number} {state}" for state, number in tally.items() if number)


@dataclass
class NpcPanel:
    """The NPCs in play: a row for those likely to be wanted, and a link for each of the rest."""

    rows: list[NpcRow]
    others: list[tuple[int, str]]  # the number of its sheet, and its label

    def __len__(self) -> int:
        return len(self.rows) + len(self.others)


def _in_play(display: SceneDisplay) -> list[list[Row]]:
    """Each squad's members together. Only a GM may read their sheets."""
    active, found = Character.Status.ACTIVE.value, dict[str | int, list[Row]]()
    for who in display.scene.cast.characters.rows.values() if display.viewer.gm else ():
        if who.npc and who.status == active and not who.cut:
            found.setdefault(who.squad or who.number, []).append(who)
    return list(found.values())


def _row(display: SceneDisplay, members: list[Row]) -> NpcRow:
    characters = display.scene.cast.characters
    return NpcRow(display, squads.Entry([characters[who.number] for who in members]))


def npc_rows(display: SceneDisplay) -> list[NpcRow]:
    return [_row(display, members) for members in _in_play(display)]


def npc_panel(display: SceneDisplay, parties: Iterable[core.Stored]) -> NpcPanel:
    """With rows for those who are in these parties' scenes, and for the newest."""
    groups, has = _in_play(display), display.scene.game.has_in_scene
    met = {
        who.number for party in parties for each in groups for who in each if has(party, who.number)
    }
    panel, room, spare = NpcPanel([], []), MOST_IN_PANEL, MOST_UNMET
    for members in reversed(groups):
        first, size = members[0], len(members)
        if met and any(who.number in met for who in members):
            shown = size <= room
        else:
            shown, spare = spare > 0 and size <= room, spare - size
        if shown:
            room -= size
            panel.rows.append(_row(display, members))
        else:
            label = f"{first.squad} ×{size}" if first.squad else first.name
            panel.others.append((first.number, label))
    panel.rows.reverse()
    panel.others.sort(key=lambda link: name_order(link[1]))
    return panel


def squad_of(display: SceneDisplay, character: Character) -> NpcRow | None:
    if not character.squad:
        return None
    found = squads.entries(display.scene.cast.characters.of_squad(character.squad))
    return NpcRow(display, found[0]) if found else None


def list_url(viewer: Viewer) -> str:
    return links.to("characters", viewer.campaign.slug) + "#npcs"


def confirm(request: HttpRequest, text: str) -> None:
    """A scene's page opens at its reply box, so there the message is shown by the box."""
    messages.success(request, text, extra_tags="by-the-box")
