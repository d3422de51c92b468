"""The limit on a campaign's open tests. It never keeps an open one from finishing."""

from __future__ import annotations

from itertools import count
from typing import Any

from games import core, dice, fields, moves
from games.dice.stream import SEED_BYTES, Stream
from games.refusal import Refusal
from pbp.campaigns.models import Campaign
from pbp.play.models import Procedure
from pbp.queries.scene import Move, Scene

MOST_OPEN = 200


def _room(campaign: Campaign) -> int:
    return MOST_OPEN - Procedure.objects.filter(campaign=campaign, open=True).count()


def check(campaign: Campaign, more: int) -> None:
    if more > 0 and more > _room(campaign):
        raise Refusal(
            f"A campaign can have {MOST_OPEN} open tests, and this would make more. "
            "Nothing was rolled or spent. Finish or cancel some first."
        )


def growth(before: core.AnyTable, after: core.AnyTable) -> int:
    """How many more procedures are open."""
    return _open(after) - _open(before)


def _open(table: core.AnyTable) -> int:
    return sum(not each.done for each in table.procedures.values())


class _StandIns:
    """Dice that are the same every time, and tell nothing of the real ones."""

    def __init__(self) -> None:
        self._stream, self._index = Stream(bytes(SEED_BYTES), ""), count()
        self.rolled = False

    def roll(
        self, notation: str, *, continues: core.Rolled | None = None, **captions: Any
    ) -> core.Rolled:
        self.rolled = True
        replay = iter(continues.faces if continues else ())
        scored = dice.score(
            dice.parse(notation), lambda sides: next(replay, None) or self._stream.draw(sides)
        )
        return core.Rolled(
            entry=10**9,
            index=next(self._index),
            notation=scored.notation,
            faces=tuple(die.face for die in scored.dice),
            result=dict(scored.result),
        )


def check_move(scene: Scene, move: Move, answers: fields.Answers, *, narrated: bool) -> None:
    """Rehearse it, since a refusal that followed the real dice would be a way to shop for them.

    What an open test leads to, such as its blows, is let in even past the limit.
    """
    if move.row and not move.offer.calls:
        return
    before, stand_ins = scene.table, _StandIns()
    if _room(scene.campaign) > len(before.characters):
        return  # there is room for a test of everyone
    after = moves.play(move.offer, answers, stand_ins, narrated=narrated)
    more = growth(before, after)
    new = [each for number, each in after.procedures.items() if number not in before.procedures]
    if stand_ins.rolled and new and all(each.done for each in new):
        more += 1  # other dice might leave it open
    check(scene.campaign, more)
