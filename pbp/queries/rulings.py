"""All that awaits the GM in a scene, as one move with one form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NoReturn
from zlib import crc32

from games import core, fields
from games.fields import Choice, Field, Group, Layout, Option
from pbp.access import Viewer
from pbp.play.models import Procedure
from pbp.queries.awaited import awaited
from pbp.queries.scene import Move, Scene

KEY = "rule-on-all"
TOKEN = f"0.{KEY}.0.0"
MOST = 12  # on one form; the rest wait for the next
MOST_HEROES = 240  # counted once for each ruling, since each may ask about all the party


@dataclass(frozen=True)
class Matter:
    """One open test that awaits the GM, and the moves that answer it. The usual one is first."""

    row: Procedure
    title: str
    moves: list[Move]

    @property
    def name(self) -> str:
        return f"t{self.row.number}"

    def prefix(self, move: Move) -> str:
        """Keeps a move's answers apart from those of the others."""
        return f"{self.name}-{move.token.partition('.')[2].replace('.', '-')}-"


@dataclass(frozen=True)
class Rulings(Move):
    matters: tuple[Matter, ...] = ()

    @cached_property
    def stamp(self) -> str:
        stamps = [(move.token, move.stamp) for each in self.matters for move in each.moves]
        return f"{crc32(repr(stamps).encode()):x}"


def on_all(scene: Scene, viewer: Viewer, starts: Iterable[Move] | None = None) -> Rulings | None:
    """None unless several things await this GM. `starts` are the table's moves, if at hand."""
    if not viewer.gm:
        return None
    if starts is None:
        starts = scene.moves(viewer, scene.game.scene_offers(scene.table))
    most = min(MOST, MOST_HEROES // max(1, len(scene.table.players)))
    matters = tuple(islice(_matters(scene, viewer, list(starts)), most))
    if len(matters) < 2:
        return None
    offer = core.Offer(
        KEY,
        "Rule on both" if len(matters) == 2 else f"Rule on all {len(matters)}",
        _one_by_one,
        fields=fields.Later(lambda: list(_layout(matters))),
        rolls=any(move.offer.rolls for each in matters for move in each.moves),
        prose="What comes of it all?",
    )
    return Rulings(offer, None, None, False, matters)


def _one_by_one(values: fields.Values, dice: core.Dice) -> NoReturn:
    raise RuntimeError("Each ruling is a move of its own: see actions/play/rulings.py")


def _matters(scene: Scene, viewer: Viewer, starts: list[Move]) -> Iterator[Matter]:
    table = scene.table
    for row in scene.rows.values():
        if row.thread_id != scene.thread.pk or not row.open:
            continue
        procedure = table.procedures[row.number]
        offers = list(procedure.offers(table))
        if all(
            wait.seat for wait in awaited(scene.cast, offers, scene.thread, overdue=row.overdue)
        ):
            continue
        if moves := _answers(list(scene.moves(viewer, offers, row)), starts):
            yield Matter(row, procedure.title(table), moves)


def _answers(moves: list[Move], starts: list[Move]) -> list[Move]:
    moves = [each for each in moves if not each.offer.blocked]
    own = [each for each in moves if not each.proxy]
    if not any(each.offer.waiting for each in own):  # the GM is asked to step in
        return [each for each in moves if each.offer.waiting]
    own = [each for each in own if each.offer.waiting or not each.offer.rare]
    own.sort(key=lambda each: (not each.offer.primary, not each.offer.waiting))
    passed_up = {(each.offer.forgoes, each.offer.by) for each in own}
    instead = [s for s in starts if (s.offer.key, s.offer.by) in passed_up and not s.offer.blocked]
    return [*instead, *own]


def _layout(matters: Iterable[Matter]) -> Iterator[Group]:
    """For each, a choice, and then what each of its moves asks if it is chosen."""
    for matter in matters:
        options = [
            *(Option(move.token, _label(move)) for move in matter.moves),
            Option("", "Later"),
        ]
        asked = [
            Group("", _prefixed(move.offer.fields, matter.prefix(move)), hint=_hint(move.offer))
            for move in matter.moves
        ]
        choice = Choice(matter.name, matter.title, options, initial=_foregone(matter))
        yield Group("", [choice, *asked])


def _label(move: Move) -> str:
    name, label = move.actor.name if move.actor else "", move.offer.label
    return label if name in label else f"{name}: {label}"


def _foregone(matter: Matter) -> str:
    """A move starts chosen only if it decides nothing, or one press could spend or roll unmeant."""
    move, *others = matter.moves
    return "" if others or move.proxy or move.offer.rolls else move.token


def _hint(offer: core.Offer) -> str:
    """With what the move would do, where no answer can change that."""
    preview = offer.preview(fields.Values({})) if offer.preview and not offer.fields else None
    return " ".join([offer.hint, *(preview.lines if preview else ())]).strip()


def _prefixed(layout: Layout, prefix: str) -> list[Field | Group]:
    return [
        replace(item, fields=_prefixed(item.fields, prefix))
        if isinstance(item, Group)
        else replace(item, name=prefix + item.name)
        for item in layout
    ]
