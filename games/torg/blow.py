"""A blow that hangs over its victim until it is resisted or taken. It holds up nobody else."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

from games.core import Dice, Offer, Onlooker, Preview, Procedure
from games.fields import Choice, Values
from games.results import Mood, Result, Role, mood_of, waiting_for
from games.torg import harm
from games.torg.blows import death, resisting
from games.torg.blows.several import SeveralBlows
from games.torg.blows.state import GM_WAIT, BlowCard, BlowState
from games.torg.damage import Effects
from games.torg.drama import cards
from games.torg.drama.cards import Card
from games.torg.possibilities import cannot_spend, in_hand, refund
from games.torg.table import GM_ONLY, Torg, cannot_act, is_npc


class Blow(BlowState, Procedure):
    kind: ClassVar[str] = "blow"
    fatal: bool = False
    plight: str = ""  # what the table saw it do: "knocked out"
    joined: int | None = None  # the procedure in which it is met with the others of its move
    quiet: bool = False  # a hero's hit that an NPC took at once, which the action's line tells

    def title(self, table: Torg) -> str:
        return f"A blow to {table.name(self.victim)}"

    def stage(self) -> str:
        return "death" if self.fatal else f"resist {self.effects}"

    def default(self, table: Torg) -> str:
        return "" if self.fatal else "the blow is taken in full"

    def lapse(self, table: Torg) -> Torg:
        return table if self.fatal else self._land(table)

    def settle(self, table: Torg) -> Torg:
        if self.fatal:
            dying = table.sheet(self.victim).dying(table.settings)
            return table if dying else table.with_procedure(self.but(done=True))
        if gathered := self._gather(table):
            return gathered
        if plan := resisting.by_order(table, [self]):
            table, blow = self.resisted(table, plan[self.id], by_order=True)
            return blow._land(table)
        if self.waits(table):
            return table
        if self.working and is_npc(table, self.victim):  # no card will show it
            table = table.say(f"{self.working}.", GM_ONLY, role=Role.STEP)
        by_a_player = self.attacker is not None and not is_npc(table, self.attacker)
        return self.but(quiet=by_a_player and is_npc(table, self.victim))._land(table)

    def _gather(self, table: Torg) -> Torg | None:
        """Hand over the blows that one entry of the log has dealt this victim, if it has others."""
        alike = [
            each
            for each in table.procedures.values()
            if isinstance(each, Blow | SeveralBlows)
            and (each.victim, each.first_entry) == (self.victim, self.first_entry)
            and not (each.done or each.stage() == "death")
        ]
        if self.first_entry is None or len(alike) < 2:
            return None
        fresh = SeveralBlows(id=table.next_id, victim=self.victim, first_entry=self.first_entry)
        several = next((each for each in alike if isinstance(each, SeveralBlows)), fresh)
        for blow in (each for each in alike if isinstance(each, Blow)):
            state = BlowState(**{name: getattr(blow, name) for name in BlowState.model_fields})
            several = several.but(blows=(*several.blows, state))
            table = table.with_procedure(blow.but(done=True, joined=several.id, payments=()))
        return table.with_procedure(several)

    def involved(self) -> frozenset[int]:
        return self.cast

    def linked(self) -> frozenset[int]:
        return frozenset(() if self.joined is None else (self.joined,))

    def void(self, table: Torg, entry: int) -> Torg:
        if entry not in self.entries:
            return table
        if self.joined is None:
            table = self.undone(table)
        elif isinstance(several := table.procedures.get(self.joined), SeveralBlows):
            table = several.undo(table, lambda blow: blow.id == self.id)
        return table.with_procedure(
            self.but(done=True, entries=(), payments=(), before=None, plight="")
        )

    def card(self, table: Torg, onlooker: Onlooker) -> BlowCard:
        return self.shown_to(table, onlooker, fatal=self.fatal)

    def results(self, table: Torg, onlooker: Onlooker) -> list[Result]:
        npc, tried = is_npc(table, self.victim), self.title(table)
        tried += f": {self.source}" if self.source and self.attacker is None else ""
        if self.before is None and not self.done:
            return [Result(tried, waiting_for(["the GM" if npc else table.name(self.victim)]))]
        if self.before is None or self.quiet or (npc and not onlooker.gm):
            return [Result(tried, mood=Mood.EVEN)]
        outcome = harm.as_outcome(self.effects, "" if npc else self.plight, bool(self.payments))
        line = f"{table.name(self.victim)} takes {self.effects}."
        return [Result(tried, outcome, mood_of(passed=not self.effects, npc=npc), retells=line)]

    def offers(self, table: Torg) -> Iterator[Offer]:
        if self.fatal:
            yield from death.offers(table, self.victim)
            return
        due, npc = self.due(table), is_npc(table, self.victim)
        resist = self._resist_offer(table, due)
        yield resist
        yield Offer(
            "take",
            "Take the blow",
            lambda values, dice: self._land(table),
            by=None if npc else self.victim,
            waiting=GM_WAIT if npc else "resist or take a blow",
            primary=npc or bool(resist.blocked),
            prose="How does it land?",
        )
        yield from self._card_offers(table, resist)
        yield Offer(
            "amend",
            "Change the effects",
            partial(self._amend, table),
            fields=harm.effects_fields(due),
            rare=True,
        )
        yield Offer(
            "cancel",
            "Cancel the blow",
            lambda values, dice: (
                refund(table, self.id, self.payments)
                .with_procedure(self.but(done=True, payments=()))
                .say(f"The GM cancels the blow to {table.name(self.victim)}.", about=[self.victim])
            ),
            prose="What stops it?",
            rare=True,
        )

    def _resist_offer(self, table: Torg, due: Effects) -> Offer:
        blocked, npc = cannot_spend(table, self.victim), is_npc(table, self.victim)
        return Offer(
            "resist",
            "Spend a possibility to resist",
            partial(self._resist, table),
            by=self.victim,
            fields=harm.effects_fields(harm.best_resistance(table, self.victim, due), due),
            preview=None if npc else partial(self._preview, table),
            hint=f"Choose up to {table.settings.resisted} effects to shrug off; each 3 shock "
            f"counts as one. The best choice is filled in. {in_hand(table, self.victim)} "
            f"{resisting.hopeless(table, [self])}".strip(),
            blocked=blocked,
            primary=not blocked and not npc,
            prose="How do you come through it?",
        )

    def _card_offers(self, table: Torg, resist: Offer) -> Iterator[Offer]:
        if held := self.resisting_cards(table):
            yield replace(
                resist,
                key="card",
                label="Resist with a card",
                run=partial(self._resist_with_card, table, held),
                fields=[Choice("card", "Card", options=cards.options(held)), *resist.fields],
                hint="Play it first: you can still spend a possibility on what is left.",
                blocked=cannot_act(table, self.victim),
                primary=False,
                private=True,
            )
        for who, card in self.foiling_cards(table).items():
            yield Offer(
                "foil",
                "Play Opponent Fails",
                partial(self._foil, table, who, card),
                by=who,
                blocked=cannot_act(table, who),
                private=True,
                prose="What goes wrong for them?",
            )

    def _preview(self, table: Torg, values: Values) -> Preview:
        chosen, sheet = _chosen(table, values), table.sheet(self.victim)
        left = self.due(table).less(chosen)
        plight = sheet.but(damage=sheet.damage.taking(left)).plight(table.settings)
        return Preview(
            [
                f"Resists {chosen} ({chosen.cost} of {table.settings.resisted} effects).",
                f"Takes {left}{plight and f', and is {plight}'}.",
            ]
        )

    def _resist(self, table: Torg, values: Values, dice: Dice) -> Torg:
        table, blow = self.resisted(table, _chosen(table, values))
        return blow._land(table)

    def _resist_with_card(self, table: Torg, held: list[Card], values: Values, dice: Dice) -> Torg:
        card = cards.by_value(held)[values.text("card")]
        table, blow = self.resisted(table, _chosen(table, values), card)
        return table.with_procedure(blow)

    def _foil(self, table: Torg, who: int, card: Card, values: Values, dice: Dice) -> Torg:
        table, blow = self.foiled(table, who, card)
        return table.with_procedure(blow.but(done=True))

    def _amend(self, table: Torg, values: Values, dice: Dice) -> Torg:
        effects = harm.read_effects(values)
        table = harm.tell_of_change(table, self.victim, self.due(table), effects)
        return table.with_procedure(self.but(effects=effects, working=""))

    def _land(self, table: Torg) -> Torg:
        was = table.sheet(self.victim).plight(table.settings)
        table, blow = self.landed(table, retold=self.quiet or not is_npc(table, self.victim))
        fatal = blow.effects.wounds > 0 and table.sheet(self.victim).dying(table.settings)
        seen = harm.new_plight(table, self.victim, was)
        return table.with_procedure(blow.but(fatal=fatal, done=not fatal, plight=seen))


def _chosen(table: Torg, values: Values) -> Effects:
    return resisting.checked(table, harm.read_effects(values))
