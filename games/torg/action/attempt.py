"""All that is stored of an action, and the numbers that follow from it."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from games.core import Frozen, Procedure, Rolled
from games.references import Who, one_of
from games.torg.drama.cards import BOOST, Card
from games.torg.possibilities import Payment
from games.torg.skills import ATTRIBUTES
from games.torg.table import Torg, is_npc
from games.words import listed

Step = Literal[
    "difficulty", "defend", "roll", "spend", "counter", "die", "defence", "foil", "ruling", "failed"
]
Outcome = Literal["", "success", "failure", "defence", "foiled", "retried", "cancelled"]
Use = Literal["die", "counter", "boost", "damage", "foil", "retry"]


class Terms(Frozen):
    """What the GM called for, or the player proposed."""

    who: Who | None = None  # whoever volunteers, if nobody
    skill: str
    attribute: Annotated[str, one_of("", *ATTRIBUTES)]
    stakes: str = ""
    difficulty: int | None = None  # else the target's defence, or the GM's later ruling
    hidden: bool = False
    modifier: int = 0
    value: int | None = None  # in place of the sheet's
    target: Who | None = None
    defence: str = ""  # the target's skill
    weapon: str = ""
    damage: int | None = None  # in place of the weapon's
    defending: bool = False  # this is an active defence
    up: bool = False
    stymied: bool = False
    unaware: tuple[Who, ...] = ()
    forced: bool = False  # keep the players guessing: the GM is asked even with no choice to make
    stepwise: bool = False  # as `Values.stepwise`
    others: tuple[Who, ...] = ()  # further targets of the one roll
    penalty: int = 0  # for having them
    purpose: str = ""  # in a dramatic task: "for step A"

    @property
    def targets(self) -> tuple[int, ...]:
        return () if self.target is None else (self.target, *self.others)

    @property
    def adjustment(self) -> int:
        return self.modifier - self.penalty


class Guard(Frozen):
    """What one target defends with."""

    defence: int | None = None
    passive: int | None = None  # what `defence` is without an active one
    actively_defended: bool = False
    defended_by: int | None = None  # the active defence that it meets, rolled or not


class Footing(Guard):
    """What the sheets and the round gave when the die was rolled. Later edits leave it alone."""

    value: int
    working: str
    attribute: str
    flags: tuple[str, ...] = ()
    sealed: bool = False
    others: dict[Who, Guard] = {}  # of each further target
    weapon: str = ""
    damage: int | None = None
    beat: int = 0
    approved: str = ""
    in_round: bool = False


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
    passed: tuple[Who | None, ...] = ()  # who let this die go uncountered; None is the GM
    outcome: Outcome = ""
    earner: Who | None = None  # who earned a card by it
    card_kept: bool = False  # a voided roll of it earned a card that could not be taken back
    blow: int | None = None
    retry: int | None = None  # the action that a Second Chance opened
    facing: tuple[int, ...] = ()  # for an active defence, the attacks that were open before it
    answered_by: tuple[int, ...] = ()  # the active defences that were rolled from its card
    invited: bool = False  # the GM asked that it wait for the target's defence
    unruled: bool = False  # a player rolled it on terms that the GM has yet to pass
    voided: bool = False  # one of its rolls was
    other_blows: dict[Who, int] = {}  # by further target
    let_go: tuple[Who, ...] = ()  # who chose to play no card against its outcome
    volley: int | None = None  # the move of several NPCs whose entry holds its first die
    apart: bool = False  # it did not end with the rest of that move, so it has its own line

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
        return self.stance.value + self.terms.adjustment + self.from_cards("boost") + self.bonus

    @property
    def difficulty(self) -> int | None:
        """With several targets it is the lowest, since beating any one is a success."""
        if self.terms.difficulty is None and self.footing:
            guards = (self.footing, *self.footing.others.values())
            return min((each.defence for each in guards if each.defence is not None), default=None)
        return self.terms.difficulty

    @property
    def margin(self) -> int | None:
        return None if self.difficulty is None else self.total - self.difficulty

    @property
    def per_target(self) -> list[Self]:
        """The action as each target meets it. These are for reading, and are never stored."""
        if not self.terms.others:
            return [self]
        found = []
        for who in self.terms.targets:
            footing = self.footing
            if footing:
                footing = footing.but(**dict(footing.others.get(who, ())), others={})
            terms = self.terms.but(target=who, others=())
            blow = self.blow if who == self.terms.target else self.other_blows.get(who)
            found.append(self.but(terms=terms, footing=footing, blow=blow, other_blows={}))
        return found

    def with_guard(self, target: int, guard: Guard) -> Self:
        footing = self.stance
        if target == self.terms.target:
            return self.but(footing=footing.but(**dict(guard)))
        return self.but(footing=footing.but(others={**footing.others, target: guard}))

    def with_blow(self, target: int | None, blow: int | None) -> Self:
        if target is None or target == self.terms.target:
            return self.but(blow=blow)
        blows = {**self.other_blows, target: blow}
        return self.but(other_blows={who: each for who, each in blows.items() if each})

    @property
    def damage(self) -> int | None:
        return self.stance.damage if self.terms.damage is None else self.terms.damage

    @property
    def routine(self) -> bool:
        """One of a round's attempts on a defence, whose failure needs no word from the GM."""
        return self.stance.in_round and self.terms.difficulty is None and not self.terms.stepwise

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
        at_npc = any(is_npc(table, who) for who in terms.targets)
        return terms.hidden or (terms.difficulty is None and at_npc)

    def keeps_guessing(self, table: Torg) -> bool:
        return self.terms.forced or table.settings.bluff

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
        targets = () if terms.defending else terms.targets
        return [who for who in (terms.who, *targets) if who is not None]

    def described(self, table: Torg) -> str:
        terms = self.terms
        if terms.defending:
            return f"active defence with {terms.skill}"
        if terms.target is None:
            return f"{terms.skill} {terms.purpose}".strip()
        return f"{terms.skill} against {listed(map(table.name, terms.targets))}"
