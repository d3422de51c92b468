"""A scene laid out for one viewer: the status line, the open tests, and their buttons."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from django.http import QueryDict

from games import core
from games.refusal import Refusal
from pbp import links
from pbp.access import Viewer
from pbp.play.models import Procedure
from pbp.queries.awaited import awaited
from pbp.queries.scene import Move, Scene
from pbp.web.play.forms import MoveForm


@dataclass
class Button:
    """A move on a page: a disabled button, a link to its form, or the form itself."""

    move: Move
    id: str
    url: str
    label: str
    form: MoveForm | None = None
    preview_url: str = ""  # these two are for the form
    commitment: str = ""

    @property
    def bare(self) -> bool:
        """It asks nothing, so one press makes it."""
        offer = self.move.offer
        return not (offer.fields or offer.prose or offer.preview or offer.rolls or self.move.proxy)


@dataclass
class Buttons:
    own: list[Button]
    proxies: list[Button]
    id: str

    def __bool__(self) -> bool:
        return bool(self.own or self.proxies)


@dataclass
class Card:
    row: Procedure
    title: str
    template: str
    view: object
    waits: dict[str, list[str]]  # each thing to be done, and by whom
    default: str
    buttons: Buttons
    mine: bool


class SceneDisplay:
    """`back` is the address to which its moves return."""

    def __init__(self, viewer: Viewer, scene: Scene, back: str) -> None:
        self.viewer, self.scene = viewer, scene
        self.url = links.to("thread", viewer.campaign.slug, scene.thread.number)
        self.back = back
        self._query = f"?back={quote(back)}"
        self.commitment = viewer.seat.commitment if viewer.seat else ""
        self.barred = viewer.barred(scene.thread)
        self.templates = f"games/{scene.game.key}"

    @cached_property
    def _onlooker(self) -> core.Onlooker:
        return self.scene.cast.onlooker(self.viewer)

    @cached_property
    def _table_moves(self) -> list[Move]:
        scene = self.scene
        return [] if self.barred else list(scene.moves(self.viewer, scene.game.offers(scene.table)))

    def moves(self, place: core.Place, about: int | None = None) -> list[Move]:
        return [
            move
            for move in self._table_moves
            if move.offer.place == place
            and about in (None, move.offer.about)
            and not (move.proxy and move.offer.blocked)
        ]

    def button(
        self,
        move: Move,
        *,
        opened: bool = False,
        sent: QueryDict | None = None,
        refusal: Refusal | None = None,
    ) -> Button:
        offer = move.offer
        label = offer.label
        if move.actor and self._plays_several() and move.actor.name not in label:
            label = f"{move.actor.name}: {label}"
        name = f"m{self.scene.thread.number}-{move.token.replace('.', '-')}"
        route = self.viewer.campaign.slug, self.scene.thread.number, move.token
        button = Button(move, name, links.to("move", *route) + self._query, label)
        next_step = (
            offer.primary and not move.proxy and (move.row or offer.place != core.Place.POST)
        )
        if opened or (not offer.blocked and next_step and not button.bare):
            button.form = MoveForm(move, sent, refusal, prefix=name)
            button.preview_url, button.commitment = (
                links.to("move-preview", *route),
                self.commitment,
            )
        return button

    def _plays_several(self) -> bool:
        """If so, a button must say whose move it is."""
        return self.viewer.gm or sum(map(self.viewer.owns, self.scene.cast.characters.values())) > 1

    def _buttons(self, moves: Iterable[Move], name: str) -> Buttons:
        ordered = sorted(moves, key=lambda move: (bool(move.offer.blocked), not move.offer.primary))
        return Buttons(
            [self.button(move) for move in ordered if not move.proxy],
            [self.button(move) for move in ordered if move.proxy and not move.offer.blocked],
            f"b{self.scene.thread.number}-{name}",
        )

    def buttons(self, place: core.Place, about: int | None = None) -> Buttons:
        return self._buttons(self.moves(place, about), f"{place}-{about or 0}")

    @cached_property
    def status_buttons(self) -> Buttons:
        return self.buttons(core.Place.STATUS)

    @cached_property
    def status(self) -> object:
        return self.scene.game.status(self.scene.table, self._onlooker)

    def card(self, row: Procedure) -> Card:
        scene, table = self.scene, self.scene.table
        procedure = table.procedures[row.number]
        offers = list(procedure.offers(table))
        moves = [] if self.barred else scene.moves(self.viewer, offers, row)
        waits = awaited(scene.cast, offers, scene.thread, overdue=row.overdue)
        default = "" if scene.cast.awaits_unclaimed(offers) else procedure.default(table)
        return Card(
            row=row,
            title=procedure.title(table),
            template=f"{self.templates}/cards/{procedure.kind}.jinja",
            view=procedure.card(table, self._onlooker),
            waits={w.what: [v.who for v in waits if v.what == w.what] for w in waits},
            default=default or ("the GM steps in" if any(w.seat for w in waits) else ""),
            buttons=self._buttons(moves, f"card-{row.number}"),
            mine=any(w.seat == self.viewer.seat if w.seat else self.viewer.gm for w in waits),
        )

    @cached_property
    def cards(self) -> list[Card]:
        thread = self.scene.thread
        return [self.card(row) for row in self.scene.rows.values() if row.thread_id == thread.pk]
