"""The blows that one move lands on a character, which are met together."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar
from zlib import crc32

from games.core import Dice, Offer, Onlooker, Preview, Procedure
from games.fields import Choice, Later, Values
from games.references import Who
from games.refusal import Refusal
from games.results import Mood, Result, mood_of, waiting_for
from games.torg import harm
from games.torg.blows import death, resisting, several_form
from games.torg.blows.resisting import Plan
from games.torg.blows.state import GM_WAIT, BlowCard, BlowState
from games.torg.damage import Effects
from games.torg.drama import cards
from games.torg.drama.cards import Card
from games.torg.possibilities import cannot_spend, in_hand, refund
from games.torg.table import Torg, cannot_act, is_npc
from games.words import count, listed, possibilities


class SeveralBlows(Procedure):
    """Each blow keeps the id of the procedure that it began as, which has handed it over."""

    kind: ClassVar[str] = "blows"
    victim: Who
    first_entry: int
    blows: tuple[BlowState, ...] = ()
    foiled: tuple[BlowState, ...] = ()  # kept for the cards that a void gives back
    met: bool = False
    plight: str = ""  # what the table saw them do: "knocked out"

    @property
    def _counted(self) -> str:
        return count(len(self.blows), "blow") if len(self.blows) > 1 else "a blow"

    def title(self, table: Torg) -> str:
        return f"{self._counted.capitalize()} to {table.name(self.victim)}"

    def stage(self) -> str:
        pending = repr([(blow.id, str(blow.effects)) for blow in self.blows])
        return "death" if self.met else f"resist {crc32(pending.encode()):x}"

    def default(self, table: Torg) -> str:
        return "" if self.met else "the blows are taken in full"

    def lapse(self, table: Torg) -> Torg:
        return table if self.met else self._land(table, {})

    def settle(self, table: Torg) -> Torg:
        if not self.blows or (self.met and not table.sheet(self.victim).dying(table.settings)):
            return table.with_procedure(self.but(done=True))
        if self.met:
            return table
        if plan := resisting.by_order(table, self.blows):
            return self._land(table, plan, by_order=True)
        return table if any(blow.waits(table) for blow in self.blows) else self._land(table, {})

    def involved(self) -> frozenset[int]:
        return frozenset(who for blow in (*self.blows, *self.foiled) for who in blow.cast)

    def void(self, table: Torg, entry: int) -> Torg:
        return self.undo(table, lambda blow: entry in blow.entries)

    def undo(self, table: Torg, voided: Callable[[BlowState], bool]) -> Torg:
        gone = [blow for blow in (*self.blows, *self.foiled) if voided(blow)]
        if not gone:
            return table
        for blow in reversed(gone):
            table = blow.undone(table)
        rest = tuple(blow for blow in self.blows if blow not in gone)
        still = table.sheet(self.victim).plight(table.settings) == self.plight
        return table.with_procedure(
            self.but(
                blows=rest,
                foiled=tuple(blow for blow in self.foiled if blow not in gone),
                plight=self.plight if still else "",
                done=self.done or not rest,
            )
        )

    def card(self, table: Torg, onlooker: Onlooker) -> list[BlowCard]:
        last = self.blows[-1].id if self.met and self.blows else None
        return [blow.shown_to(table, onlooker, fatal=blow.id == last) for blow in self.blows]

    def results(self, table: Torg, onlooker: Onlooker) -> list[Result]:
        npc, tried = is_npc(table, self.victim), self.title(table)
        if not (self.met or self.done):
            return [Result(tried, waiting_for(["the GM" if npc else table.name(self.victim)]))]
        if not (self.met and self.blows):
            return [Result(tried, mood=Mood.EVEN)]
        if npc and not onlooker.gm:
            return [Result(tried, self.plight, Mood.GOOD if self.plight else Mood.EVEN)]
        total = harm.summed(blow.effects for blow in self.blows)
        outcome = harm.as_outcome(total, self.plight, any(blow.payments for blow in self.blows))
        return [Result(tried, outcome, mood_of(passed=not total, npc=npc))]

    def offers(self, table: Torg) -> Iterator[Offer]:
        if self.met:
            yield from death.offers(table, self.victim)
            return
        npc, blocked = is_npc(table, self.victim), cannot_spend(table, self.victim)
        resist = Offer(
            "resist",
            "Meet the blows",
            lambda values, dice: self._land(table, self._plan(table, values)),
            by=self.victim,
            fields=Later(partial(several_form.resist_fields, table, self.blows)),
            preview=None if npc else partial(self._preview, table),
            hint=f"A possibility resists up to {table.settings.resisted} effects of one blow, and "
            f"the rest are taken. {in_hand(table, self.victim)}",
            blocked=blocked,
            primary=not blocked and not npc,
            prose="How do you come through it?",
        )
        yield resist
        yield Offer(
            "take",
            "Take them all",
            lambda values, dice: self._land(table, {}),
            by=None if npc else self.victim,
            waiting=GM_WAIT if npc else f"resist or take {self._counted}",
            primary=npc or bool(blocked),
            prose="How do they land?",
        )
        yield from self._card_offers(table, resist)
        yield Offer(
            "amend",
            "Change the effects",
            partial(self._amend, table),
            fields=Later(partial(several_form.amend_fields, table, self.blows)),
            rare=True,
        )
        yield Offer(
            "cancel",
            "Cancel blows",
            partial(self._cancel, table),
            fields=[several_form.some("Blows to cancel", table, self.blows)],
            prose="What stops them?",
            rare=True,
        )

    def _card_offers(self, table: Torg, resist: Offer) -> Iterator[Offer]:
        live = [blow for blow in self.blows if blow.effects]
        if live and (held := live[0].resisting_cards(table)):
            yield replace(
                resist,
                key="card",
                label="Resist with a card",
                run=partial(self._resist_with_card, table, held),
                fields=[
                    Choice("card", "Card", options=cards.options(held)),
                    several_form.one("Blow to resist", table, live),
                    several_form.own_choice(table, live),
                ],
                preview=None,
                hint="Play it first: you can still spend a possibility on what is left.",
                blocked=cannot_act(table, self.victim),
                primary=False,
                private=True,
            )
        foilable = {blow: foils for blow in live if (foils := blow.foiling_cards(table))}
        for who, card in next(iter(foilable.values()), {}).items():
            yield Offer(
                "foil",
                "Play Opponent Fails",
                partial(self._foil, table, who, card),
                by=who,
                # A player is not told what a blow would do to an NPC.
                fields=[several_form.one("Blow to stop", table, list(foilable), for_players=True)],
                blocked=cannot_act(table, who),
                private=True,
                prose="What goes wrong for them?",
            )

    def _blow(self, values: Values) -> BlowState:
        return next(blow for blow in self.blows if blow.id == values.number("blow"))

    def _with(self, changed: BlowState) -> SeveralBlows:
        return self.but(blows=tuple(changed if b.id == changed.id else b for b in self.blows))

    def _plan(self, table: Torg, values: Values) -> Plan:
        return several_form.read_resisted(table, self.blows, values)

    def _preview(self, table: Torg, values: Values) -> Preview:
        plan, sheet = self._plan(table, values), table.sheet(self.victim)
        damage, taken = sheet.damage, []
        for blow in self.blows:
            left = harm.left_of(blow.effects, sheet.damage, plan.get(blow.id, Effects()))
            taken.append(left.against(damage))
            damage = damage.taking(left)
        plight = sheet.but(damage=damage).plight(table.settings)
        resisted = "; ".join(map(str, plan.values()))
        spending = [f"Spends {possibilities(len(plan))} to resist {resisted}."] if plan else []
        return Preview([*spending, f"Takes {harm.summed(taken)}{plight and f', and is {plight}'}."])

    def _resist_with_card(self, table: Torg, held: list[Card], values: Values, dice: Dice) -> Torg:
        blow, card = self._blow(values), cards.by_value(held)[values.text("card")]
        plan = several_form.read_plan(table, self.blows, [blow.id], values)
        table, blow = blow.resisted(table, plan[blow.id], card)
        return table.with_procedure(self._with(blow))

    def _foil(self, table: Torg, who: int, card: Card, values: Values, dice: Dice) -> Torg:
        table, foiled = self._blow(values).foiled(table, who, card)
        rest = tuple(blow for blow in self.blows if blow.id != foiled.id)
        return table.with_procedure(self.but(blows=rest, foiled=(*self.foiled, foiled)))

    def _amend(self, table: Torg, values: Values, dice: Dice) -> Torg:
        amended = self
        for blow in self.blows:
            effects = harm.read_effects(values, several_form.prefix(blow))
            if effects != blow.due(table):
                table = harm.tell_of_change(table, self.victim, blow.due(table), effects)
                amended = amended._with(blow.but(effects=effects, working=""))
        if amended == self:
            raise Refusal("Nothing was changed.")
        return table.with_procedure(amended)

    def _cancel(self, table: Torg, values: Values, dice: Dice) -> Torg:
        gone = [blow for blow in self.blows if str(blow.id) in values.many("blows")]
        if not gone:
            raise Refusal("Tick the blows to cancel.", "blows")
        for blow in gone:
            table = refund(table, blow.id, blow.payments)
        attackers = [blow.attacker for blow in gone if blow.attacker is not None]
        which = f"{count(len(gone), 'blow')} to {table.name(self.victim)}"
        which += f", from {listed(dict.fromkeys(map(table.name, attackers)))}" if attackers else ""
        rest = tuple(blow for blow in self.blows if blow not in gone)
        return table.with_procedure(self.but(blows=rest)).say(
            f"The GM cancels {which}.", about=[self.victim, *attackers]
        )

    def _land(self, table: Torg, plan: Plan, *, by_order: bool = False) -> Torg:
        """They come at one moment, so all are paid for before any can knock the victim out."""
        was, paid, landed = table.sheet(self.victim).plight(table.settings), self, []
        for blow in self.blows:
            if blow.id in plan:
                table, left = blow.resisted(table, plan[blow.id], by_order=by_order)
                paid = paid._with(left)
        for blow in paid.blows:
            table, taken = blow.landed(table, retold=True)
            landed.append(taken)
        dying = table.sheet(self.victim).dying(table.settings)
        return table.with_procedure(
            self.but(
                blows=tuple(landed),
                met=True,
                done=not (dying and any(blow.effects.wounds for blow in landed)),
                plight=harm.new_plight(table, self.victim, was),
            )
        )
