"""A character laid out for one viewer: their sheet, and what can be done from it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from games.core import Place
from pbp import links
from pbp.characters.models import Character
from pbp.threads.models import Thread
from pbp.web.play.display import Buttons, SceneDisplay


@dataclass
class Glance:
    display: SceneDisplay
    character: Character

    @property
    def player(self) -> str:
        return str(self.display.scene.cast.player_of(self.character.number) or "")

    @cached_property
    def view(self) -> object:
        scene = self.display.scene
        return scene.game.sheet_view(scene.table, self.character.number)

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

    def called_url(self, skill: str) -> str:
        """Opens the viewer's roll of that skill, if a test already waits for it."""
        for card in self.display.cards:
            lead = card.buttons.lead
            theirs = lead and lead.move.offer.rolls and lead.move.offer.by == self.character.number
            if theirs and skill.casefold() in card.title.casefold():
                return self.display.tab_url(str(card.row.number))
        return ""

    def change_url(self, field: str) -> str:
        """Opens one field of the sheet's form, or one group by its title as a slug."""
        url = links.to("change-sheet", self.character.campaign.slug, self.character.number, field)
        return f"{url}?{urlencode({'back': self.display.back})}" if self.may_edit else ""


def glances(display: SceneDisplay, characters: Iterable[Character]) -> list[Glance]:
    return [Glance(display, who) for who in characters if who.status == Character.Status.ACTIVE]
