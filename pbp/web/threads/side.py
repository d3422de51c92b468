"""The side of a scene: the table, a character's sheet, the GM's panels, and the still panes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from pbp import links
from pbp.characters.models import Character
from pbp.queries import maps
from pbp.threads.models import Thread
from pbp.web.characters.glances import MOST_GLANCES, Glance, glances
from pbp.web.npcs.rows import NpcPanel, npc_panel
from pbp.web.play.display import SceneDisplay

TABLE, GM = "table", "gm"
_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


@dataclass(frozen=True)
class Still:
    """A pane that no poll redraws. It is fetched when first opened, so costs the page nothing."""

    name: str
    label: str
    address: str  # a page of its own, for a browser with no script
    script: str  # a module with `open(box, address, asked)`, which static/js/side.js calls
    has_tab: bool = True  # which a poll may change


class Side:
    """`asked` is TABLE, GM, a character's number or a still pane's name; failing those, TABLE."""

    def __init__(self, display: SceneDisplay, asked: str) -> None:
        self.display, self.viewer = display, display.viewer
        cast = display.scene.cast
        self._readable = [who for who in cast.played if self.viewer.reads_sheet(who)]
        who = cast.characters.get(int(asked)) if _NUMBER.fullmatch(asked) else None
        self.character = who if who and self.viewer.reads_sheet(who) else None
        known = self.character or (asked == GM and self.viewer.gm) or asked in self.still
        self.pane = asked if known else TABLE

    @cached_property
    def still(self) -> dict[str, Still]:
        panes = [
            Still("notebook", "Notebook", self._to("side-notebook"), "js/pane.js"),
            Still("map", "Map", self._to("scene-map"), "js/map.js", self._offers_map),
        ]
        return {pane.name: pane for pane in panes}

    @property
    def _still_tabs(self) -> dict[str, str]:
        """The open one stays, or other buttons would come under the reader's finger."""
        return {n: each.label for n, each in self.still.items() if each.has_tab or n == self.pane}

    @property
    def _offers_map(self) -> bool:
        """A GM has the tab in any scene, to pin one."""
        thread = self.display.scene.thread
        return (self.viewer.gm and thread.kind == Thread.Kind.SCENE) or maps.is_in(
            self.viewer, thread
        )

    def _to(self, route: str) -> str:
        return links.to(route, self.viewer.campaign.slug, self.display.scene.thread.number)

    def address(self, pane: str) -> str:
        return self.still[pane].address if pane in self.still else f"{self._to('side')}?side={pane}"

    @cached_property
    def own(self) -> list[Character]:
        """Those in this scene's party come first."""
        party = self.display.scene.thread.party_id
        return sorted(filter(self.viewer.owns, self._active), key=lambda who: who.party_id != party)

    @property
    def _active(self) -> list[Character]:
        return [who for who in self._readable if who.status == Character.Status.ACTIVE]

    @property
    def tabs(self) -> list[tuple[str, str]]:
        """The viewer's own sheet, and any other while it is open."""
        sheets = dict.fromkeys([*self.own[:1], *([self.character] if self.character else [])])
        return [
            (TABLE, "Table"),
            *([(GM, "Panels")] if self.viewer.gm else []),
            *((str(who.number), who.name) for who in sheets),
            *self._still_tabs.items(),
        ]

    @property
    def sheet(self) -> Glance | None:
        return Glance(self.display, self.character) if self.character else None

    @property
    def party(self) -> list[Glance]:
        return self._whole_party[:MOST_GLANCES]

    @property
    def party_is_cut(self) -> bool:
        return len(self._whole_party) > MOST_GLANCES

    @cached_property
    def _whole_party(self) -> list[Glance]:
        party = self.display.scene.thread.party_id
        members = (who for who in self._readable if not who.npc and who.party_id == party)
        return glances(self.display, members)

    @property
    def npcs(self) -> NpcPanel:
        return npc_panel(self.display, [self.display.scene.table.party])
