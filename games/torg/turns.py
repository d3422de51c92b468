"""Whose turn it is in a round. It only prompts: anyone may act at any time."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from games.core import Dice, Offer, Onlooker, Procedure
from games.fields import Values
from games.torg.action.attempt import Attempt
from games.torg.table import Someone, Torg, cannot_act, in_scene, is_hero


class Turn(Procedure):
    kind: ClassVar[str] = "turn"
    beat: int
    round: int
    heroes: bool = False  # it has come to the heroes
    handed_over: bool = False
    holding: tuple[int, ...] = ()

    def title(self, table: Torg) -> str:
        return f"Round {self.round}: the {self.stage()}’ turn"

    def stage(self) -> str:
        return "heroes" if self.heroes else "villains"

    def card(self, table: Torg, onlooker: Onlooker) -> str:
        if self.heroes:
            return "Take an action from the reply box, or act without a roll."
        return "The heroes are asked to act once a villain has."

    def default(self, table: Torg) -> str:
        return "the rest hold their actions" if self.heroes else "the heroes’ turn"

    def lapse(self, table: Torg) -> Torg:
        if not self.heroes:
            return self._hand_over(table)
        return table.with_procedure(self.but(done=True)).say("The rest hold their actions.")

    def settle(self, table: Torg) -> Torg:
        if self.beat != table.party.beat or not self._idle(table):
            return table.with_procedure(self.but(done=True))
        return table.with_procedure(
            self.but(heroes=self.handed_over or not _villains_are_next(table))
        )

    def offers(self, table: Torg) -> Iterator[Offer]:
        if not self.heroes:
            yield Offer(
                "hand_over",
                "Over to the heroes",
                lambda values, dice: self._hand_over(table),
                waiting="act for the villains",
                prose="What do the villains do?",
            )
            return
        for who in self._idle(table):
            yield Offer(
                "hold",
                "Hold my action",
                partial(self._hold, table, who),
                by=who.id,
                waiting="act this round",
            )

    def _idle(self, table: Torg) -> list[Someone]:
        """Someone with an action open is awaited on its card instead."""
        busy = {*self.holding, *_acted(table)} | {
            action.terms.who
            for action in table.procedures.values()
            if isinstance(action, Attempt) and not (action.done or action.terms.defending)
        }
        return [
            who
            for who in table.players
            if not (who.id in busy or who.away or cannot_act(table, who.id))
        ]

    def _hand_over(self, table: Torg) -> Torg:
        return table.with_procedure(self.but(handed_over=True)).say("It is the heroes’ turn.")

    def _hold(self, table: Torg, who: Someone, values: Values, dice: Dice) -> Torg:
        held = self.but(holding=(*self.holding, who.id))
        return table.with_procedure(held).say(f"{who.name} holds their action.")


def _acted(table: Torg) -> set[int]:
    current = table.party.round
    return {who for who, taken in current.actions.items() if taken} if current else set()


def _villains_are_next(table: Torg) -> bool:
    current = table.party.round
    villains = {who.id for who in in_scene(table) if not is_hero(table, who.id)}
    first = current is not None and not current.initiative.heroes_first
    return first and not villains & _acted(table)
