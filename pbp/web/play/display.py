"""A scene laid out for one viewer: the status line, the open tests, and their buttons."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, urlencode

from django.http import QueryDict

from games import core, fields
from games.npc_hooks import WHOLE_SQUAD
from games.refusal import Refusal
from games.words import listed
from pbp import links
from pbp.access import Viewer
from pbp.characters.models import Character
from pbp.play.models import Procedure
from pbp.queries.asks import Ask, asks_and_votes
from pbp.queries.awaited import THE_GM, awaited
from pbp.queries.scene import Move, Scene
from pbp.threads.models import Thread
from pbp.web.play.forms import PREFIX, MoveForm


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
    tab_url: str = ""  # opens it in the reply box, if that is where it is made
    subject: str = ""  # whom its form is for, if not the one who acts

    @property
    def title(self) -> str:
        """Of its form, which may be on a page of its own."""
        return self.label if self.subject in self.label else f"{self.label}: {self.subject}"

    @property
    def tab_label(self) -> str:
        """The verb comes first, since a phone's tab is cut short."""
        offer, actor = self.move.offer, self.move.actor
        return f"{offer.label}: {actor.name}" if actor and self.label != offer.label else self.label

    @property
    def simple(self) -> bool:
        """There is nothing to choose or weigh, though words may go with it."""
        offer = self.move.offer
        return not (offer.fields or offer.preview or offer.rolls or self.move.proxy)

    @property
    def bare(self) -> bool:
        """It asks nothing, so one press makes it."""
        return self.simple and not self.move.offer.prose

    @property
    def sent_by_choice(self) -> bool:
        """Its form has a button for each way to make it, and needs no other."""
        asked = fields.flatten(self.move.offer.fields)
        return any(isinstance(field, fields.Choice) and field.buttons for field in asked)

    @property
    def leads(self) -> bool:
        offer = self.move.offer
        return bool(offer.primary or offer.waiting) and not (offer.blocked or self.move.proxy)

    @property
    def tucked(self) -> bool:
        offer = self.move.offer
        return bool(offer.blocked) or (offer.rare and not self.leads)


@dataclass
class Buttons:
    own: list[Button]
    proxies: list[Button]
    id: str

    def __bool__(self) -> bool:
        return bool(self.own or self.proxies)

    @cached_property
    def lead(self) -> Button | None:
        """The one obvious step."""
        return next((button for button in self.own if button.leads), None)

    @cached_property
    def usual(self) -> list[Button]:
        return [button for button in self.own if not button.tucked]

    @cached_property
    def tucked(self) -> list[Button]:
        return [button for button in self.own if button.tucked]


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
    awaited: set[int]  # the characters

    @property
    def who(self) -> list[str]:
        return [name for names in self.waits.values() for name in names]


def _rank(move: Move) -> tuple[bool, ...]:
    offer = move.offer
    return bool(offer.blocked), not offer.primary, not offer.waiting


class SceneDisplay:
    """`back` is the address to which its moves return."""

    def __init__(self, viewer: Viewer, scene: Scene, back: str) -> None:
        self.viewer, self.scene = viewer, scene
        self.url = links.to("thread", viewer.campaign.slug, scene.thread.number)
        self.back = back
        self._query = f"?back={quote(back)}"
        # In a thread, a move with words or dice is made in the reply box.
        self._boxed = back == links.thread_end(viewer.campaign.slug, scene.thread.number)
        self.commitment = viewer.seat.commitment if viewer.seat else ""
        self.barred = viewer.barred(scene.thread)
        self.templates = (
            "missing_game" if scene.campaign.game_missing else f"games/{scene.game.key}"
        )

    @cached_property
    def _onlooker(self) -> core.Onlooker:
        return self.scene.cast.onlooker(self.viewer)

    @cached_property
    def _table_moves(self) -> list[Move]:
        scene = self.scene
        return self._allowed(scene.game.scene_offers(scene.table))

    def _allowed(self, offers: Iterable[core.Offer]) -> list[Move]:
        return [] if self.barred else list(self.scene.moves(self.viewer, offers))

    def _offstage_moves(self, about: int | None) -> Iterator[Move]:
        game, table = self.scene.game, self.scene.table
        for number in table.characters if about is None else [about]:
            yield from self._allowed(game.offstage_offers(table, number))

    def moves(self, place: core.Place, about: int | None = None) -> list[Move]:
        offstage = self._offstage_moves(about) if place == core.Place.CHARACTER else ()
        return [
            move
            for move in (*self._table_moves, *offstage)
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
        if move.actor and self._must_name(move.actor) and move.actor.name not in label:
            label = f"{move.actor.name}: {label}"
        name = f"m{self.scene.thread.number}-{move.token.replace('.', '-')}"
        route = self.viewer.campaign.slug, self.scene.thread.number, move.token
        button = Button(move, name, links.to("move", *route) + self._query, label)
        if self._boxed and (
            offer.prose or offer.rolls or offer.waiting or (offer.primary and move.row)
        ):
            button.tab_url = self.tab_url(move.token)
        if opened:
            button.subject = self._subject(move)
            button.form = MoveForm(move, sent, refusal, prefix=name)
            button.preview_url, button.commitment = (
                links.to("move-preview", *route),
                self.commitment,
            )
        return button

    def tab_url(self, choice: str, answers: Mapping[str, object] | None = None) -> str:
        given = "&" + urlencode({PREFIX + k: v for k, v in answers.items()}) if answers else ""
        return f"{self.url}?page=last&move={quote(choice)}{given}#composer"

    @cached_property
    def _own(self) -> list[Character]:
        """The viewer's characters in this scene, or all of them if none is."""
        own = list(filter(self.viewer.owns, self.scene.cast.played))
        return [who for who in own if self.scene.table.characters[who.number].present] or own

    def _must_name(self, actor: Character) -> bool:
        """Whether a button must say whose move it is."""
        return self.viewer.gm or self._own != [actor]

    def _subject(self, move: Move) -> str:
        """Whom a move of the table's is for. A test's moves have its card to say so."""
        offer = move.offer
        who = None if move.row else self.scene.cast.characters.get(offer.about or 0)
        if who is None or offer.about == offer.by:
            return ""
        return who.squad if offer.key.endswith(WHOLE_SQUAD) else who.name

    def _opens(self, move: Move) -> bool:
        """Away from the reply box, the next step shows its form."""
        offer = move.offer
        asks = offer.fields or offer.prose or offer.preview or offer.rolls
        next_step = offer.primary and (move.row or offer.place != core.Place.POST)
        return bool(asks and next_step and not (offer.blocked or self._boxed))

    def _buttons(self, moves: Iterable[Move], name: str) -> Buttons:
        ordered = sorted(moves, key=_rank)
        return Buttons(
            [self.button(move, opened=self._opens(move)) for move in ordered if not move.proxy],
            [self.button(move) for move in ordered if move.proxy and not move.offer.blocked],
            f"b{self.scene.thread.number}-{name}",
        )

    def buttons(self, place: core.Place, about: int | None = None) -> Buttons:
        return self._buttons(self.moves(place, about), f"{place}-{about or 0}")

    @cached_property
    def _inline_moves(self) -> dict[tuple[str, int | None], Move]:
        return {(move.offer.key, move.offer.about): move for move in self.moves(core.Place.INLINE)}

    def inline(self, key: str, about: int | None = None) -> Button | None:
        """For a game's template, which gives the move its place."""
        move = self._inline_moves.get((key, about))
        return self.button(move) if move else None

    @cached_property
    def status_buttons(self) -> Buttons:
        return self.buttons(core.Place.STATUS)

    @cached_property
    def post_buttons(self) -> Buttons:
        return self.buttons(core.Place.POST)

    @cached_property
    def moment(self) -> str:
        scene = self.scene
        return scene.game.moment(scene.table) if scene.thread.kind == Thread.Kind.SCENE else ""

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
            awaited={each.by for each in offers if each.by and each.waiting and not each.blocked},
        )

    @cached_property
    def cards(self) -> list[Card]:
        thread = self.scene.thread
        return [self.card(row) for row in self.scene.rows.values() if row.thread_id == thread.pk]

    @cached_property
    def _on_posts(self) -> list[Ask]:
        return asks_and_votes(self.viewer, self.scene.thread)

    @cached_property
    def asks(self) -> list[Ask]:
        return [ask for ask in self._on_posts if not ask.vote]

    @cached_property
    def votes(self) -> list[Ask]:
        return [ask for ask in self._on_posts if ask.vote]

    @cached_property
    def awaited(self) -> set[int]:
        """The players' characters whose move it is."""
        characters = self.scene.cast.characters
        return {who for card in self.cards for who in card.awaited if not characters[who].npc}

    @property
    def owed(self) -> int:
        """How many things await the viewer here."""
        mine = [card.mine for card in self.cards] + [ask.mine for ask in self._on_posts]
        return 0 if self.barred else sum(mine)

    @property
    def npcs_turn(self) -> str:
        """The GM is awaited for it, which does not tell a player whose it is."""
        procedures = self.scene.table.procedures
        orders = (card for card in self.cards if procedures[card.row.number].only_prompts)
        return next((card.title for card in orders if THE_GM in card.who and not card.mine), "")

    @property
    def others_awaited(self) -> str:
        cast, viewer = self.scene.cast, self.viewer
        names = [name for card in self.cards for name in card.who]
        names += [name for ask in self._on_posts for name in ask.names]
        own = {who.name for who in cast.played if viewer.owns(who)}
        own |= {THE_GM if viewer.gm else "", viewer.seat.name if viewer.seat else ""}
        others = [name for name in dict.fromkeys(names) if name not in own]
        return listed(["the GM" if name == THE_GM else name for name in others]) if others else ""
