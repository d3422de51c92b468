"""The game as it stands in one thread: a Table for the rules, and who may make which move."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import chain
from typing import Any
from zlib import crc32

from django.db.models import Case, F, OuterRef, QuerySet, Subquery, When

from games import core, fields
from games.refusal import Refusal
from games.roster import Roster
from pbp import audience
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Party
from pbp.characters.models import Character
from pbp.play.models import Procedure
from pbp.prepared import prepared
from pbp.queries.cast import Cast
from pbp.threads.models import Thread


def _best_first(campaign: Campaign) -> QuerySet[Thread]:
    """The public threads, with the fittest for an announcement first."""
    public = Thread.objects.filter(campaign=campaign, audience=audience.EVERYONE)
    talk = Case(When(kind=Thread.Kind.SCENE, then=0), default=1)
    return public.order_by("archived", talk, "locked", "-active_at", "-number")


@prepared
def _mains(campaign: Campaign) -> QuerySet[Thread]:
    best = _best_first(campaign).filter(party=OuterRef("pk")).values("pk")[:1]
    mains = Party.objects.filter(campaign=campaign).values(main=Subquery(best))
    return Thread.objects.filter(pk__in=mains).select_related("party").order_by("party__number")


@prepared
def _procedures(campaign: Campaign, party: int, who: str, also: list[int]) -> QuerySet[Procedure]:
    own = Procedure.objects.filter(campaign=campaign)
    nearby = own.filter(open=True, thread__party=party, thread__audience=who)
    # With an OR in place of the union, a database reads every finished test.
    return (nearby.union(own.filter(number__in=also), all=True) if also else nearby).order_by(
        "number"
    )


@prepared
def _open_procedures(campaign: Campaign) -> QuerySet[Any]:
    rows = Procedure.objects.filter(campaign=campaign, open=True)
    return rows.annotate(party=F("thread__party"), audience=F("thread__audience")).order_by(
        "number"
    )


def main_thread(campaign: Campaign, party: Party | None = None) -> Thread:
    """Where things done outside a thread are announced: the party's latest public scene."""
    return main_of(main_threads(campaign), party)


def main_threads(campaign: Campaign) -> list[Thread]:
    """One for each party that has a public thread, in the parties' order."""
    return _mains(campaign)


def main_of(mains: Iterable[Thread], party: Party | None = None) -> Thread:
    """`main_thread`, from `main_threads`."""
    return max(
        mains,
        key=lambda thread: (
            party is None or thread.party_id == party.pk,
            not thread.archived,
            thread.kind == Thread.Kind.SCENE,
            not thread.locked,
            thread.active_at,
            thread.number,
        ),
    )


@dataclass(frozen=True)
class Move:
    """An offer as one viewer may take it up."""

    offer: core.Offer
    row: Procedure | None
    actor: Character | None
    proxy: bool  # a GM acting for a player

    @property
    def token(self) -> str:
        offer = self.offer
        return (
            f"{self.row.number if self.row else 0}.{offer.key}.{offer.by or 0}.{offer.about or 0}"
        )

    @cached_property
    def stamp(self) -> str:
        """What must not change while the form is open: for dice everything, else the step."""
        if self.offer.rolls:
            versions = (each.version if each else 0 for each in (self.row, self.actor))
            return "{}.{}.{:x}".format(*versions, crc32(self._as_drawn().encode()))
        if not (self.row and self.row.deadline):
            return ""
        # A deadline that downtime moved is still the same step's.
        return f"{(self.row.deadline - timedelta(microseconds=self.row.shifted)).timestamp():.6f}"

    def _as_drawn(self) -> str:
        """The untouched form's odds, which other sheets and the party's state can change too."""
        offer = self.offer
        answers, preview = fields.prefilled(offer.fields), None
        with suppress(Refusal):
            preview = offer.preview and offer.preview(
                fields.read(offer.fields, answers, narrated=True)
            )
        return repr((list(preview.lines), list(preview.odds))) if preview else ""


class Scene:
    def __init__(
        self,
        campaign: Campaign,
        thread: Thread,
        *,
        cast: Cast | None = None,
        also: Iterable[int] = (),
    ) -> None:
        """`also` names finished procedures to load beside the open ones."""
        self.campaign, self.thread, self.game = campaign, thread, campaign.rulebook
        self.cast = cast or Cast(campaign)
        self._also = list(also)
        self.recalled: dict[int, Procedure] = {}

    @cached_property
    def rows(self) -> dict[int, Procedure]:
        """The party's open procedures, in every thread that the same people read."""
        if self.campaign.game_missing:
            return {}  # nothing can open them
        rows = _procedures(self.campaign, self.thread.party_id, self.thread.audience, self._also)
        return {row.number: row for row in rows}

    def recall(self, numbers: set[int]) -> dict[int, core.Procedure]:
        """These of the thread's procedures, open or done. Before `rows`, it costs no query more."""
        if self.campaign.game_missing:
            return {}
        thread, loaded = self.thread, "rows" in vars(self)
        known = self.recalled | (self.rows if loaded else {})
        if not numbers <= known.keys():
            wanted = sorted({*numbers, *self._also})
            found = _procedures(self.campaign, thread.party_id, thread.audience, wanted)
            self.recalled |= {row.number: row for row in found}
            known = self.recalled | known
            if not loaded:
                self.rows = {r.number: r for r in found if r.open or r.number in self._also}
        return {
            number: self.table.procedures.get(number) or self._procedure(known[number])
            for number in sorted(numbers & known.keys())
            if known[number].thread_id == thread.pk
        }

    def _procedure(self, row: Procedure) -> core.Procedure:
        kinds = {each.kind: each for each in self.game.procedure_types}
        return kinds[row.kind].model_validate(row.state)

    @cached_property
    def table(self) -> core.AnyTable:
        game, campaign = self.game, self.campaign
        return core.Table(
            settings=game.settings_type.model_validate(campaign.rules),
            shared=game.shared_type.model_validate(campaign.shared),
            party=game.party_type.model_validate(self.thread.party.state),
            characters=self._roster(),
            procedures={n: self._procedure(row) for n, row in self.rows.items()},
            session=campaign.session,
            next_id=campaign.procedure_count + 1,
            private=self.thread.audience != audience.EVERYONE,
        )

    def _roster(self) -> Roster[Any]:
        made, pieces = self.cast.characters.made, self.cast.pieces
        at_hand = dict(self._heroes())
        at_hand |= {n: pieces.from_model(who) for n, who in made.items() if n not in at_hand}
        return Roster(at_hand, pieces)

    def _heroes(self) -> Iterator[tuple[int, core.Character[Any]]]:
        """Scenes of one cast share those who stand alike in them, until a sheet is saved."""
        kept, party = self.cast.pieces.heroes, self.thread.party_id
        reading: dict[int | None, bool] = {}
        for who in self.cast.played:
            if (reads := reading.get(who.seat_id)) is None:
                player = self.cast.player_of(who.number)
                reads = player is None or Viewer(self.campaign, player).sees(self.thread.audience)
                reading[who.seat_id] = reads
            key = who.number, who.party_id == party, reads
            known = kept.get(key)
            if known is None or known[0] is not who.sheet:
                known = kept[key] = who.sheet, self._character(who, reads=reads)
            yield who.number, known[1]

    def _character(self, who: Character, *, reads: bool) -> core.Character[Any]:
        player = self.cast.player_of(who.number)
        active = who.status == Character.Status.ACTIVE
        here = active and (who.npc or who.party_id == self.thread.party_id)
        return core.Character(
            id=who.number,
            name=who.name,
            sheet=self.cast.pieces.sheet(who),
            npc=who.npc,
            present=here and reads,
            aside=here and not reads,
            away=self.cast.is_away(player) if player else not who.npc,
            unplayed=not (player or who.npc),
            orders=self.cast.orders_of(who),
            squad=who.squad,
        )

    def moves(
        self, viewer: Viewer, offers: Iterable[core.Offer], row: Procedure | None = None
    ) -> Iterator[Move]:
        """The viewer's own offers, and for a GM those that they may make for a player."""
        for offer in offers:
            own = self.cast.plays(viewer, offer.by)
            if offer.private and (viewer.borrowed or not own):
                continue
            if own or viewer.gm:
                yield Move(offer, row, self.cast.characters.get(offer.by or 0), proxy=not own)

    def find(self, viewer: Viewer, token: str) -> Move | None:
        number = token.partition(".")[0]
        row = next((row for row in self.rows.values() if str(row.number) == number), None)
        if row and row.open and row.thread_id == self.thread.pk:
            offers = self.table.procedures[row.number].offers(self.table)
        elif number == "0":
            about = token.rpartition(".")[2]
            offers = self.game.scene_offers(self.table)
            if about.isdecimal() and len(about) < 10 and int(about) in self.table.characters:
                offers = chain(offers, self.game.offstage_offers(self.table, int(about)))
        else:
            return None
        return next((move for move in self.moves(viewer, offers, row) if move.token == token), None)


class Scenes:
    """Any number of a campaign's scenes, from one cast and one query for their open tests."""

    def __init__(self, campaign: Campaign, cast: Cast) -> None:
        self._campaign, self._cast = campaign, cast
        self._recalled: dict[int, Procedure] = {}

    @cached_property
    def _open(self) -> dict[tuple[int, str], dict[int, Procedure]]:
        found: dict[tuple[int, str], dict[int, Procedure]] = {}
        for row in () if self._campaign.game_missing else _open_procedures(self._campaign):
            found.setdefault((row.party, row.audience), {})[row.number] = row
        return found

    def recall(self, numbers: set[int]) -> None:
        """Load these procedures, open or done, in place of the last, for each scene's `recall`."""
        rows = Procedure.objects.filter(campaign=self._campaign, number__in=numbers)
        self._recalled = {row.number: row for row in rows}

    def of(self, thread: Thread) -> Scene:
        scene = Scene(self._campaign, thread, cast=self._cast)
        scene.recalled = dict(self._recalled)
        scene.rows = dict(self._open.get((thread.party_id, thread.audience), {}))
        return scene
