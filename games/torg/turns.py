"""Whose turn it is in a round. It only prompts: anyone may act at any time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

from games.core import Dice, Offer, Onlooker, Procedure
from games.fields import Values
from games.references import Who
from games.results import Result, Role
from games.torg import rounds
from games.torg.action import again
from games.torg.action.attempt import Attempt
from games.torg.action.volley import Volley
from games.torg.table import Someone, Torg, actions_left, cannot_act, in_scene, is_hero
from games.torg.task import steps as task_steps

_OWN_STEPS = ("difficulty", "roll", "spend", "die", "ruling")  # the GM's, in an NPC's action


class Turn(Procedure):
    kind: ClassVar[str] = "turn"
    beat: int
    round: int
    heroes: bool = False  # it has come to the heroes
    spent: bool = False  # no hero is left to act, so it is back with the GM
    handed_over: bool = False
    holding: tuple[Who, ...] = ()

    def title(self, table: Torg) -> str:
        whose = "back to the GM" if self.spent else f"the {self.stage()}’ turn"
        return f"Round {self.round}: {whose}"

    def stage(self) -> str:
        return "end" if self.spent else "heroes" if self.heroes else "villains"

    def card(self, table: Torg, onlooker: Onlooker) -> str:
        if self.spent:
            return "The GM acts for any villains who have yet to, and moves time on."
        if self.heroes:
            return "Each hero takes an action, acts without a roll, or holds."
        return "The heroes are asked to act once the villains have."

    def results(self, table: Torg, onlooker: Onlooker) -> list[Result]:
        return []  # the round's rule tells it

    def default(self, table: Torg) -> str:
        if self.spent:
            return ""
        return "the rest hold their actions" if self.heroes else "the heroes’ turn"

    def lapse(self, table: Torg) -> Torg:
        if self.spent:
            return table
        if not self.heroes:
            return self._hand_over(table)
        held = self.but(holding=(*self.holding, *(who.id for who in self._awaited(table))))
        return table.with_procedure(held).say("The rest hold their actions.", role=Role.STEP)

    def settle(self, table: Torg) -> Torg:
        if self.beat != table.party.beat:
            return table.with_procedure(self.but(done=True))
        begun = self.heroes and bool(self.holding or _a_player_has_acted(table))
        heroes = self.handed_over or not _villains_are_next(table, heroes_have_begun=begun)
        return table.with_procedure(self.but(heroes=heroes, spent=not self._awaited(table)))

    def involved(self) -> frozenset[int]:
        return frozenset()  # the round's card is flipped whatever the sheets say

    def offers(self, table: Torg) -> Iterator[Offer]:
        return task_steps.prompting(table, self._offers(table))

    def _offers(self, table: Torg) -> Iterator[Offer]:
        if self.spent:
            label = f"Start round {self.round + 1}"
            yield replace(
                round_offer(table),
                label=label,
                waiting="move the round on",
                forgoes=again.villains_move(table),
            )
        elif not self.heroes:
            yield Offer(
                "hand_over",
                "Hand over to the heroes",
                lambda values, dice: self._hand_over(table),
                waiting="act for the villains",
                prose="What do the villains do?",
                forgoes="again" if again.due(table) else "call",
            )
        else:
            for who in self._awaited(table):
                if who.sheet.damage.down:
                    yield replace(rounds.stand_up_offer(table, who), primary=True)
                yield Offer(
                    "hold",
                    "Hold my action",
                    partial(self._hold, table, who),
                    by=who.id,
                    waiting="act this round",
                    forgoes="test",
                )

    def _awaited(self, table: Torg) -> list[Someone]:
        """Someone with an action open is awaited on its card, and here only if they are last."""
        steps = {
            action.terms.who: action.step
            for _, action in sorted(table.procedures.items())
            if isinstance(action, Attempt) and not (action.done or action.terms.defending)
        }
        ready = [
            who
            for who in table.players
            if actions_left(table, who.id)
            and not (who.id in self.holding or who.away or cannot_act(table, who.id))
        ]
        idle = [who for who in ready if who.id not in steps]
        return idle or [who for who in ready if steps[who.id] == "roll"]

    def _hand_over(self, table: Torg) -> Torg:
        return table.with_procedure(self.but(handed_over=True)).say("It is the heroes’ turn.")

    def _hold(self, table: Torg, who: Someone, values: Values, dice: Dice) -> Torg:
        held = self.but(holding=(*self.holding, who.id))
        return table.with_procedure(held).say(
            f"{who.name} holds their action.", about=[who.id], role=Role.STEP
        )


def round_offer(table: Torg) -> Offer:
    flips = "This flips a card, and cannot be undone." if table.settings.drama_deck else ""
    return rounds.status_offer(
        "round",
        "Next round" if table.party.round else "Start rounds",
        partial(_next_round, table),
        fields=rounds.round_fields(table),
        hint=f"{task_steps.warning(table)} {flips}".strip(),
        rolls=table.settings.drama_deck,
        prose="How do things stand?",
    )


def _next_round(table: Torg, values: Values, dice: Dice) -> Torg:
    number = table.party.round.number + 1 if table.party.round else 1
    table = rounds.next_round(table, values, dice)
    return table.with_procedure(Turn(id=table.next_id, beat=table.party.beat, round=number))


def _a_player_has_acted(table: Torg) -> bool:
    current = table.party.round
    return current is not None and any(who.id in current.actions for who in table.players)


def _deciding_for_a_villain(table: Torg) -> bool:
    actions: list[Attempt] = []
    for each in (each for each in table.procedures.values() if not each.done):
        if isinstance(each, Volley) and each.step in _OWN_STEPS:
            actions += each.held
        elif isinstance(each, Attempt) and each.step in _OWN_STEPS:
            actions.append(each)
    actors = (each.terms.who for each in actions if not each.terms.defending)
    return any(who is not None and not is_hero(table, who) for who in actors)


def _villains_are_next(table: Torg, *, heroes_have_begun: bool) -> bool:
    """Their whole turn comes first, so that a player meets its blows and acts in one visit."""
    current = table.party.round
    if current is None or current.initiative.heroes_first:
        return False
    if not heroes_have_begun and (_deciding_for_a_villain(table) or again.villains_due(table)):
        return True
    return not any(
        current.actions.get(who.id) for who in in_scene(table) if not is_hero(table, who.id)
    )
