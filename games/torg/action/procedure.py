"""An action as a state machine: whose move it is at each step, and what happens unasked."""

from collections.abc import Iterator
from typing import ClassVar

from games.core import Offer, Onlooker
from games.results import Mood, Result
from games.torg.action import (
    card_play,
    counter,
    defence,
    last_word,
    outcome,
    rulings,
    turn,
    view,
    voiding,
)
from games.torg.action.attempt import Attempt
from games.torg.action.result import of_action
from games.torg.table import Torg

# For each optional step: what its deadline does, in words and in deed.
DEFAULTS = {
    "defend": ("the defence is passive", turn.stay_passive),
    "spend": ("the roll stands", turn.stand),
    "counter": ("no counter", counter.close),
    "foil": ("no card is played", last_word.close),
    "failed": ("the failure stands", rulings.let_fail),
}


class Action(Attempt):
    kind: ClassVar[str] = "action"

    def title(self, table: Torg) -> str:
        who = "A volunteer" if self.terms.who is None else table.name(self.terms.who)
        return f"{who}’s {self.described(table)}"

    def stage(self) -> str:
        bids = sum(spend.use == "die" for spend in self.spends)
        return f"{self.step} {self.terms.who} {self.difficulty} {self.terms.modifier} {bids}"

    def offers(self, table: Torg) -> Iterator[Offer]:
        if self.done:
            return
        own = list(self._step_offers(table))
        yield from own
        yield from card_play.offers(table, self)
        yield from rulings.offers(table, self, stuck=not any(offer.waiting for offer in own))

    def _step_offers(self, table: Torg) -> Iterator[Offer]:
        match self.step:
            case "difficulty":
                yield turn.withdraw_offer(table, self)
            case "roll":
                yield from turn.roll_offers(table, self)
            case "spend":
                yield from turn.spend_offers(table, self)
            case "counter":
                yield from counter.offers(table, self)
            case "die":
                yield turn.die_offer(table, self)
            case "defence":
                yield from defence.offers(table, self)
            case "foil" | "failed":
                yield from last_word.offers(table, self)
        if not self.rolls:
            yield from turn.defend_offers(table, self)

    def card(self, table: Torg, onlooker: Onlooker) -> view.ActionCard:
        return view.card(table, self, onlooker)

    def results(self, table: Torg, onlooker: Onlooker) -> list[Result]:
        result = of_action(table, self, onlooker)
        if self.volley is not None and (not self.apart or self._undone(table)):
            return [Result(result.tried, mood=Mood.EVEN, entries=result.entries)]
        return [result]

    def default(self, table: Torg) -> str:
        return DEFAULTS[self.step][0] if self.step in DEFAULTS else ""

    def lapse(self, table: Torg) -> Torg:
        return DEFAULTS[self.step][1](table, self) if self.step in DEFAULTS else table

    def settle(self, table: Torg) -> Torg:
        match self.step:
            case "defend" if not turn.undecided(table, self):
                return table.with_procedure(self.but(step="roll"))
            case "spend" if not turn.has_choice(table, self):
                return turn.stand(table, self)
            case "counter":
                return counter.settle(table, self)
            case "ruling" if not self.unruled and defence.unfinished(table, self):
                return table.with_procedure(self.but(step="defence"))
            case "defence" if not defence.unfinished(table, self):
                return table.with_procedure(self.but(step="ruling"))
            case "ruling" if last_word.foilers(table, self):
                return table.with_procedure(self.but(step="foil"))
            case "foil" if not last_word.foilers(table, self):
                return table.with_procedure(self.but(step="ruling"))
            case "failed" if self.routine and not last_word.awaited(table, self):
                return outcome.finish(table, self, "failure")
            case "failed" if self.terms.purpose and not card_play.may_turn(table, self):
                return rulings.let_fail(table, self)
            case "ruling":
                return outcome.judge(table, self)
        return table

    def involved(self) -> frozenset[int]:
        cast = (self.terms.who, *self.terms.targets, *(spend.who for spend in self.spends))
        return frozenset(who for who in cast if who is not None)

    def linked(self) -> frozenset[int]:
        met = (each.stance.defended_by for each in self.per_target if each.footing)
        blows = (each.blow for each in self.per_target)
        found = (*blows, self.retry, *met, *self.answered_by, *self.facing, self.volley)
        return frozenset(each for each in found if each is not None)

    def void(self, table: Torg, entry: int) -> Torg:
        return table if self._undone(table) else voiding.rewind(table, self, entry)

    def _undone(self, table: Torg) -> bool:
        """An undo has put it back among the rolls that its volley holds."""
        volley = table.procedures.get(self.volley or 0)
        return volley is not None and self.id not in volley.linked()
