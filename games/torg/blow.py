"""A blow that hangs over its victim until it is resisted or taken. It holds up nobody else."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from games.core import Dice, Offer, Onlooker, Preview, Procedure
from games.fields import Choice, Values
from games.refusal import Refusal
from games.results import Mood, Result, Role, mood_of, waiting_for
from games.torg import harm
from games.torg.damage import Damage, Effects
from games.torg.damage_record import Death, Heal, Hit
from games.torg.drama import cards, deck
from games.torg.drama.cards import POSSIBILITY_CARDS, Card
from games.torg.possibilities import Payment, cannot_spend, pay, refund
from games.torg.table import Torg, cannot_act, is_hero, is_known, is_npc, tell

_GM_WAIT = "settle a blow"  # the same for every NPC, so that it betrays no ord


@dataclass(frozen=True, slots=True)
class BlowCard:
    source: str
    effects: str  # empty when hidden
    working: str
    fatal: bool
    hidden: str  # tells the GM what the players do not see


class Blow(Procedure):
    kind: ClassVar[str] = "blow"
    victim: int
    effects: Effects
    source: str = ""
    attacker: int | None = None
    working: str = ""
    entries: tuple[int, ...] = ()  # the attack's rolls
    payments: tuple[Payment, ...] = ()
    before: Damage | None = None  # the victim's, once it has landed
    recorded: bool = False  # it went into the victim's record, which older releases did not keep
    fatal: bool = False
    forced: bool = False  # the GM is asked about it, whatever its victim could spend
    plight: str = ""  # what the table saw it do: "knocked out"

    def title(self, table: Torg) -> str:
        return f"A blow to {table.name(self.victim)}"

    def stage(self) -> str:
        return "death" if self.fatal else f"resist {self.effects}"

    def default(self, table: Torg) -> str:
        return "" if self.fatal else "the blow is taken in full"

    def lapse(self, table: Torg) -> Torg:
        return table if self.fatal else self._land(table)

    def settle(self, table: Torg) -> Torg:
        victim = table.characters[self.victim]
        if self.fatal:
            dying = victim.sheet.dying(table.settings)
            return table if dying else table.with_procedure(self.but(done=True))
        has_choice = not cannot_spend(table, victim.id) or (
            not cannot_act(table, victim.id)
            and deck.might_play(
                table, victim.id, (*POSSIBILITY_CARDS, "Opponent Fails"), on=self.first_entry
            )
        )
        waits = victim.npc or (has_choice and (victim.unplayed or not victim.away))
        return table if waits and self.effects else self._land(table)

    def involved(self) -> frozenset[int]:
        cast = (self.victim, self.attacker, *(payment.who for payment in self.payments))
        return frozenset(who for who in cast if who is not None)

    def void(self, table: Torg, entry: int) -> Torg:
        if entry not in self.entries:
            return table
        table = table.say(f"{self.title(table)} is undone.", about=[self.victim])
        if self.recorded:
            table = harm.take_back(
                table, self.victim, lambda step: isinstance(step, Hit) and step.blow == self.id
            )
        elif self.before:
            table = harm.take_back_unrecorded(table, self.victim, self.effects, self.before)
        table = refund(table, self.id, self.payments)
        return table.with_procedure(
            self.but(done=True, entries=(), payments=(), before=None, plight="")
        )

    def card(self, table: Torg, onlooker: Onlooker) -> BlowCard:
        open_victim = onlooker.gm or not is_npc(table, self.victim)
        open_working = onlooker.gm or (open_victim and not is_npc(table, self.attacker))
        secret = "effects" if is_npc(table, self.victim) else ""
        secret = secret or ("working" if self.working and is_npc(table, self.attacker) else "")
        return BlowCard(
            source=self.source,
            effects=str(self._due(table)) if open_victim else "",
            working=self.working if open_working else "",
            fatal=self.fatal and open_victim,
            hidden=f"The players do not see the {secret}." if secret and onlooker.gm else "",
        )

    def results(self, table: Torg, onlooker: Onlooker) -> list[Result]:
        npc, tried = is_npc(table, self.victim), self.title(table)
        tried += f": {self.source}" if self.source and self.attacker is None else ""
        if self.before is None and not self.done:
            return [Result(tried, waiting_for(["the GM" if npc else table.name(self.victim)]))]
        if self.before is None or (npc and not onlooker.gm):
            return [Result(tried, mood=Mood.EVEN)]
        taken = str(self.effects) if self.effects else "no harm"
        mood = mood_of(passed=not self.effects, npc=npc)
        outcome = f"resisted, to {taken}" if self.payments else taken
        line = f"{table.name(self.victim)} takes {self.effects}."
        return [Result(tried, outcome, mood, retells=line)]

    def offers(self, table: Torg) -> Iterator[Offer]:
        if self.fatal:
            yield from self._death_offers(table)
            return
        due, npc = self._due(table), is_npc(table, self.victim)
        resist = self._resist_offer(table, due)
        yield resist
        yield Offer(
            "take",
            "Take the blow",
            lambda values, dice: self._land(table),
            by=None if npc else self.victim,
            waiting=_GM_WAIT if npc else "resist or take a blow",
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

    @property
    def first_entry(self) -> int | None:
        return self.entries[0] if self.entries else None

    def _left(self, table: Torg, resisted: Effects) -> Effects:
        """A K/O that is not resisted stays open, in case the K before it is voided."""
        left = self._due(table).less(resisted)
        if self.effects.k_or_o and (left.k or left.o):
            return left.but(k=False, o=False, k_or_o=True)
        return left

    def _due(self, table: Torg) -> Effects:
        return self.effects.against(table.sheet(self.victim).damage)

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
            "counts as one. The best choice is filled in.",
            blocked=blocked,
            primary=not blocked and not npc,
            prose="How do you come through it?",
        )

    def _card_offers(self, table: Torg, resist: Offer) -> Iterator[Offer]:
        if held := deck.playable(table, self.victim, POSSIBILITY_CARDS, on=self.first_entry):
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
        if self.attacker is not None and not is_hero(table, self.attacker):
            for who in table.players:
                for card in deck.playable(table, who.id, ("Opponent Fails",), on=self.first_entry)[
                    :1
                ]:
                    yield Offer(
                        "foil",
                        "Play Opponent Fails",
                        partial(self._foil, table, who.id, card),
                        by=who.id,
                        blocked=cannot_act(table, who.id),
                        private=True,
                        prose="What goes wrong for them?",
                    )

    def _death_offers(self, table: Torg) -> Iterator[Offer]:
        fatal, name = table.sheet(self.victim).death_at(table.settings), table.name(self.victim)
        spared = Heal(effects=Effects(), revived_at=fatal - 1)
        yield Offer(
            "confirm",
            f"Confirm {name}’s death",
            lambda values, dice: harm.apply(table, self.victim, Death(wounds=fatal)),
            waiting=_GM_WAIT,
            prose="How does it end?",
        )
        yield Offer(
            "spare",
            f"Spare {name}",
            lambda values, dice: harm.apply(
                table.say(f"The GM spares {name}.", about=[self.victim]), self.victim, spared
            ),
            hint="They stay one wound short of death.",
            prose="What saves them?",
        )

    def _chosen(self, table: Torg, values: Values) -> Effects:
        chosen, most = harm.read_effects(values), table.settings.resisted
        if not chosen:
            raise Refusal("Choose at least one effect to resist.")
        if chosen.cost > most:
            raise Refusal(f"One possibility resists up to {most} effects; those are {chosen.cost}.")
        return chosen

    def _preview(self, table: Torg, values: Values) -> Preview:
        chosen, sheet = self._chosen(table, values), table.sheet(self.victim)
        left = self._due(table).less(chosen)
        plight = sheet.but(damage=sheet.damage.taking(left)).plight(table.settings)
        return Preview(
            [
                f"Resists {chosen} ({chosen.cost} of {table.settings.resisted} effects).",
                f"Takes {left}{plight and f', and is {plight}'}.",
            ]
        )

    def _paid(self, table: Torg, who: int, card: Card | None = None) -> Blow:
        payment = Payment(who=who, session=table.session, card=card, recorded=True)
        return self.but(payments=(*self.payments, payment.but(beat=table.party.beat)))

    def _resist(self, table: Torg, values: Values, dice: Dice) -> Torg:
        chosen = self._chosen(table, values)
        what = "a blow" if is_npc(table, self.victim) else chosen
        blow = self._paid(table, self.victim).but(effects=self._left(table, chosen))
        return blow._land(pay(table, self.victim, self.id, f"to resist {what}"))

    def _resist_with_card(self, table: Torg, held: list[Card], values: Values, dice: Dice) -> Torg:
        chosen, card = self._chosen(table, values), cards.by_value(held)[values.text("card")]
        blow = self._paid(table, self.victim, card).but(effects=self._left(table, chosen))
        return deck.play(table, self.victim, card, f"resists {chosen}").with_procedure(blow)

    def _foil(self, table: Torg, who: int, card: Card, values: Values, dice: Dice) -> Torg:
        effect = f"the blow to {table.name(self.victim)} never lands"
        table = deck.play(table, who, card, effect, about=[self.victim])
        return table.with_procedure(self._paid(table, who, card).but(done=True))

    def _amend(self, table: Torg, values: Values, dice: Dice) -> Torg:
        effects, name = harm.read_effects(values), table.name(self.victim)
        text = f"The GM changes the blow to {name} from {self._due(table)} to {effects}."
        if is_npc(table, self.victim):
            table = table.say(f"The GM changes the blow to {name}.", about=[self.victim])
        return tell(table, self.victim, text).with_procedure(self.but(effects=effects, working=""))

    def _land(self, table: Torg) -> Torg:
        due, before = self._due(table), table.sheet(self.victim).damage
        if is_npc(table, self.victim):
            table = table.say(
                f"The blow to {table.name(self.victim)} is settled.",
                about=[self.victim],
                role=Role.VERDICT,
            )
        was = table.sheet(self.victim).plight(table.settings)
        hit = self.id if self.entries else None
        table = harm.inflict(table, self.victim, self.effects, hit, role=Role.VERDICT)
        now = table.sheet(self.victim).plight(table.settings)
        seen = now if now != was and is_known(table, self.victim) else ""
        fatal = due.wounds > 0 and table.sheet(self.victim).dying(table.settings)
        return table.with_procedure(
            self.but(
                effects=due, before=before, recorded=True, fatal=fatal, done=not fatal, plight=seen
            )
        )
