"""A character laid out for one viewer: their sheet, and what can be done from it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlencode

from games import sections
from games.core import Place
from pbp import links
from pbp.characters.models import Character
from pbp.queries.sheet_history import sees_whole_sheet
from pbp.threads.models import Thread
from pbp.web.play.display import Buttons, SceneDisplay

MOST_GLANCES = 50  # on one page


@dataclass
class Glance:
    display: SceneDisplay
    character: Character
    _linked: set[str] = field(default_factory=set)

    @property
    def player(self) -> str:
        return str(self.display.scene.cast.player_of(self.character.number) or "")

    @cached_property
    def view(self) -> object:
        scene = self.display.scene
        game, number = scene.game, self.character.number
        whole = sees_whole_sheet(self.display.viewer, self.character)
        return (game.sheet_view if whole else game.open_sheet_view)(scene.table, number)

    @cached_property
    def buttons(self) -> Buttons:
        return self.display.buttons(Place.CHARACTER, about=self.character.number)

    @property
    def may_edit(self) -> bool:
        viewer = self.display.viewer
        return viewer.may_edit(self.character) and not viewer.borrowed

    def start_url(self, key: str, **answers: object) -> str:
        """Opens the game's move of that key in the reply box, if the viewer can make it now."""
        scene, number = self.display.scene, self.character.number
        if scene.thread.kind == Thread.Kind.SCENE and scene.table.characters[number].present:
            for button in self.display.post_buttons.usual:
                if button.move.offer.key == key and button.move.offer.by in (None, number):
                    return self.display.tab_url(button.move.token, answers)
        return ""

    def called_url(self, skill: str, **answers: object) -> str:
        """Opens the viewer's roll of that skill, if a test already waits for it."""
        for card in self.display.cards:
            lead = card.buttons.lead
            theirs = lead and lead.move.offer.rolls and lead.move.offer.by == self.character.number
            if theirs and skill.casefold() in card.title.casefold():
                return self.display.tab_url(str(card.row.number), answers)
        return ""

    def change_url(self, field: str) -> str:
        """Opens one field of the sheet's form, or one group by its key."""
        self._linked.add(field)
        url = links.to("change-sheet", self.character.campaign.slug, self.character.number, field)
        return f"{url}?{urlencode({'back': self.display.back})}" if self.may_edit else ""

    def unlinked_sections(self) -> list[tuple[str, str]]:
        """The key and title of each section that the game's template has not linked to."""
        if not self.may_edit or self.display.scene.campaign.game_missing:
            return []
        scene = self.display.scene
        sheet = scene.table.sheet(self.character.number)
        whole = sections.named("", scene.game.sheet_fields(sheet, npc=self.character.npc))
        every = sections.sections(whole)
        return [(each.key, each.title) for each in every if each.key not in self._linked]


def glances(display: SceneDisplay, characters: Iterable[Character]) -> list[Glance]:
    return [Glance(display, who) for who in characters if who.status == Character.Status.ACTIVE]
