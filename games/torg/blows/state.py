"""All that is stored of a blow, and the steps that are the same for one blow and for several."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Self

from games.core import Frozen, Line, Onlooker
from games.references import Who
from games.results import Role
from games.torg import harm
from games.torg.damage import Damage, Effects
from games.torg.damage_record import Hit
from games.torg.drama import deck
from games.torg.drama.cards import POSSIBILITY_CARDS, Card
from games.torg.possibilities import Payment, cannot_spend, pay, refund
from games.torg.table import Torg, cannot_act, is_hero, is_npc
from games.words import listed

GM_WAIT = "settle a blow"  # the same for every NPC, so that it betrays no ord


def _undone(table: Torg, victim: int) -> str:
    return f"A blow to {table.name(victim)} is undone."


def undone_in_one_line(table: Torg) -> Torg:
    """For a void that has taken back several blows."""
    said = [line for line in table.lines for who in line.about if line.text == _undone(table, who)]
    if len(said) < 2:
        return table
    victims = dict.fromkeys(who for line in said for who in line.about)
    text = f"{len(said)} blows are undone, to {listed(map(table.name, victims))}."
    rest = [line for line in table.lines if line not in said]
    rest.insert(table.lines.index(said[0]), Line(text, about=frozenset(victims)))
    return replace(table, lines=tuple(rest))


@dataclass(frozen=True, slots=True)
class BlowCard:
    source: str
    effects: str  # empty when hidden
    working: str
    fatal: bool
    hidden: str  # tells the GM what the players do not see


class BlowState(Frozen):
    id: int
    victim: Who
    effects: Effects
    source: str = ""
    attacker: Who | None = None
    working: str = ""
    entries: tuple[int, ...] = ()  # the attack's rolls
    payments: tuple[Payment, ...] = ()
    before: Damage | None = None  # the victim's, once it has landed
    recorded: bool = False  # it went into the victim's record, which older releases did not keep
    forced: bool = False  # the GM is asked about it, whatever its victim could spend

    @property
    def first_entry(self) -> int | None:
        return self.entries[0] if self.entries else None

    @property
    def cast(self) -> frozenset[int]:
        everyone = (self.victim, self.attacker, *(payment.who for payment in self.payments))
        return frozenset(who for who in everyone if who is not None)

    def due(self, table: Torg) -> Effects:
        return self.effects.against(table.sheet(self.victim).damage)

    def shown_to(self, table: Torg, onlooker: Onlooker, *, fatal: bool) -> BlowCard:
        open_victim = onlooker.gm or not is_npc(table, self.victim)
        open_working = onlooker.gm or (open_victim and not is_npc(table, self.attacker))
        secret = "effects" if is_npc(table, self.victim) else ""
        secret = secret or ("working" if self.working and is_npc(table, self.attacker) else "")
        return BlowCard(
            source=self.source,
            effects=str(self.due(table)) if open_victim else "",
            working=self.working if open_working else "",
            fatal=fatal and open_victim,
            hidden=f"The players do not see the {secret}." if secret and onlooker.gm else "",
        )

    def waits(self, table: Torg) -> bool:
        """Whether anyone has something to decide, or the GM wants it to seem so."""
        victim = table.characters[self.victim]
        can_spend = not cannot_spend(table, victim.id)
        if not self.effects:
            return False
        if victim.npc:
            return can_spend or self.forced or table.settings.bluff
        might_play = not cannot_act(table, victim.id) and deck.might_play(
            table, victim.id, (*POSSIBILITY_CARDS, "Opponent Fails"), on=self.first_entry
        )
        return (can_spend or might_play) and (victim.unplayed or not victim.away)

    def resisting_cards(self, table: Torg) -> list[Card]:
        return deck.playable(table, self.victim, POSSIBILITY_CARDS, on=self.first_entry)

    def foiling_cards(self, table: Torg) -> dict[int, Card]:
        """An Opponent Fails for each hero who could play one on it."""
        if self.attacker is None or is_hero(table, self.attacker):
            return {}
        return {
            who.id: held[0]
            for who in table.players
            if (held := deck.playable(table, who.id, ("Opponent Fails",), on=self.first_entry))
        }

    def paid(self, table: Torg, who: int, card: Card | None = None) -> Self:
        payment = Payment(who=who, session=table.session, card=card, recorded=True)
        return self.but(payments=(*self.payments, payment.but(beat=table.party.beat)))

    def resisted(
        self, table: Torg, chosen: Effects, card: Card | None = None, *, by_order: bool = False
    ) -> tuple[Torg, Self]:
        """Paid for with a possibility, or with the card."""
        left = harm.left_of(self.effects, table.sheet(self.victim).damage, chosen)
        blow = self.paid(table, self.victim, card).but(effects=left)
        if card:
            return deck.play(table, self.victim, card, f"resists {chosen}"), blow
        purpose = f"to resist {'a blow' if is_npc(table, self.victim) else chosen}"
        purpose += ", by standing order" if by_order else ""
        return pay(table, self.victim, self.id, purpose), blow

    def foiled(self, table: Torg, who: int, card: Card) -> tuple[Torg, Self]:
        effect = f"the blow to {table.name(self.victim)} never lands"
        return deck.play(table, who, card, effect, about=[self.victim]), self.paid(table, who, card)

    def landed(self, table: Torg, *, retold: bool) -> tuple[Torg, Self]:
        """`retold` says that a result will tell what became of the victim."""
        due, before = self.due(table), table.sheet(self.victim).damage
        if is_npc(table, self.victim):
            text = f"The blow to {table.name(self.victim)} is settled."
            table = table.say(text, about=[self.victim], role=Role.VERDICT)
        table = harm.inflict(
            table,
            self.victim,
            Hit(effects=self.effects, blow=self.id, source=self.source, beat=table.party.beat),
            role=Role.VERDICT,
            plight_role=Role.VERDICT if retold else Role.NEWS,
        )
        return table, self.but(effects=due, before=before, recorded=True)

    def undone(self, table: Torg) -> Torg:
        """For a void: without its damage, and with whatever was spent on it."""
        table = table.say(_undone(table, self.victim), about=[self.victim])
        if self.recorded:
            table = harm.take_back(
                table, self.victim, lambda step: isinstance(step, Hit) and step.blow == self.id
            )
        elif self.before:
            table = harm.take_back_unrecorded(table, self.victim, self.effects, self.before)
        return refund(table, self.id, self.payments)
