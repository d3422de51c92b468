"""All that is stored of an action, and the numbers that follow from it."""

from __future__ import annotations

from typing import Literal, Self

from games.core import Frozen, Procedure, Rolled
from games.torg.drama.cards import BOOST, Card
from games.torg.possibilities import Payment
from games.torg.table import Torg, is_npc

Step = Literal[
    "difficulty", "defend", "roll", "spend", "counter", "die", "defence", "ruling", "failed"
]
Outcome = Literal["", "success", "failure", "defence", "foiled", "retried", "cancelled"]
Use = Literal["die", "counter", "boost", "damage", "foil", "retry"]


class Terms(Frozen):
    """What the GM called for, or the player proposed."""

    who: int | None = None  # whoever volunteers, if nobody
    skill: str
    attribute: str
    stakes: str = ""
    difficulty: int | None = None  # else the target's defence, or the GM's later ruling
    hidden: bool = False
    modifier: int = 0
    value: int | None = None  # in place of the sheet's
    target: int | None = None
    defence: str = ""  # the target's skill
    weapon: str = ""
    damage: int | None = None  # in place of the weapon's
    defending: bool = False  # this is an active defence
    up: bool = False
    stymied: bool = False
    unaware: tuple[int, ...] = ()
    forced: bool = False  # the GM is asked about a counter, whoever could make one


class Footing(Frozen):
    """What the sheets and the round gave when the die was rolled. Later edits leave it alone."""

    value: int
    working: str
    attribute: str
    flags: tuple[str, ...] = ()
    sealed: bool = False
    defence: int | None = None
    passive: int | None = None  # what `defence` is without an active one
    actively_defended: bool = False
    defended_by: int | None = None  # the active defence that it meets, rolled or not
    weapon: str = ""
    damage: int | None = None
    beat: int = 0
    approved: str = ""


class Spend(Payment):
    use: Use
    after: int  # how many rolls had been made
    entry: int | None = None  # the die that it bought
    countered: bool = False


class Attempt(Procedure):
    terms: Terms
    step: Step = "roll"
    footing: Footing | None = None
    rolls: tuple[Rolled, ...] = ()
    spends: tuple[Spend, ...] = ()
    passed: tuple[int | None, ...] = ()  # who let this die go uncountered; None is the GM
    outcome: Outcome = ""
    earner: int | None = None  # who earned a card by it
    card_kept: bool = False  # a voided roll of it earned a card that could not be taken back
    blow: int | None = None
    retry: int | None = None  # the action that a Second Chance opened
    facing: tuple[int, ...] = ()  # for an active defence, the attacks that were open before it
    answered_by: tuple[int, ...] = ()  # the active defences that were rolled from its card
    invited: bool = False  # the GM asked that it wait for the target's defence
    unruled: bool = False  # a player rolled it on terms that the GM has yet to pass
    voided: bool = False  # one of its rolls was

    @property
    def actor(self) -> int:
        assert self.terms.who is not None, "nobody has volunteered yet"
        return self.terms.who

    @property
    def stance(self) -> Footing:
        assert self.footing, "the die has not been rolled"
        return self.footing

    @property
    def die(self) -> int:
        return int(self.rolls[-1].result["die"])

    @property
    def bonus(self) -> int:
        return int(self.rolls[-1].result["bonus"])

    @property
    def total(self) -> int:
        return self.stance.value + self.terms.modifier + self.from_cards("boost") + self.bonus

    @property
    def difficulty(self) -> int | None:
        if self.terms.difficulty is None and self.footing:
            return self.footing.defence
        return self.terms.difficulty

    @property
    def margin(self) -> int | None:
        return None if self.difficulty is None else self.total - self.difficulty

    @property
    def live(self) -> bool:
        """It has a roll that counts."""
        return bool(self.rolls) and self.outcome not in ("cancelled", "foiled")

    @property
    def judged(self) -> bool:
        return self.outcome in ("success", "failure") or (self.step == "failed" and not self.done)

    @property
    def first_entry(self) -> int | None:
        return self.rolls[0].entry if self.rolls else None

    @property
    def possibility_spent(self) -> bool:
        return any(spend.use == "die" and not spend.card for spend in self.spends)

    @property
    def last_bid(self) -> int:
        """Where the latest possibility or card offered for a die stands among the spends."""
        return max(place for place, spend in enumerate(self.spends) if spend.use == "die")

    def from_cards(self, use: Use) -> int:
        return BOOST * sum(spend.use == use for spend in self.spends)

    def hides_difficulty(self, table: Torg) -> bool:
        terms = self.terms
        return terms.hidden or (terms.difficulty is None and is_npc(table, terms.target))

    def hides_value(self, table: Torg) -> bool:
        return is_npc(table, self.terms.who)

    def hides_margin(self, table: Torg) -> bool:
        return self.hides_value(table) or self.hides_difficulty(table)

    def spending(self, table: Torg, who: int, use: Use, card: Card | None = None) -> Self:
        spend = Spend(
            who=who, session=table.session, card=card, recorded=True, use=use, after=len(self.rolls)
        )
        return self.but(spends=(*self.spends, spend.but(beat=table.party.beat)))

    def marking_bid(self, **changes: object) -> Self:
        spends = list(self.spends)
        spends[self.last_bid] = spends[self.last_bid].but(**changes)
        return self.but(spends=tuple(spends))

    def sequel(self, table: Torg, terms: Terms) -> Self:
        """A new action, which this one leads to."""
        return type(self)(id=table.next_id, terms=terms)

    @property
    def named(self) -> list[int]:
        """Whom its title names. An active defence leaves the attacker out."""
        terms = self.terms
        target = None if terms.defending else terms.target
        return [who for who in (terms.who, target) if who is not None]

    def described(self, table: Torg) -> str:
        terms = self.terms
        if terms.defending:
            return f"active defence with {terms.skill}"
        return terms.skill + (
            "" if terms.target is None else f" against {table.name(terms.target)}"
        )
