"""One side's part in a roll: what the GM set, who helps, what was chosen, and the dice."""

from enum import StrEnum

from games.core import Frozen, Rolled
from games.references import Who
from games.torchbearer.conditions import Condition
from games.torchbearer.conflict.actions import Action
from games.torchbearer.outcome import Score
from games.torchbearer.receipts import Receipt
from games.torchbearer.skills import WILL


class Use(StrEnum):
    """The ways to use a trait."""

    FOR = "for"
    AGAINST = "against"
    OPPONENT = "opponent"
    TIE = "tie"


class Terms(Frozen):
    """What the GM, or the conflict, has set."""

    skill: str
    base: str = WILL  # for a custom skill that the roller has never tried
    ob: int | None = None
    hidden: bool = False
    dice: int = 0
    plus: int = 0
    minus: int = 0
    free_sixes: bool = False
    related: tuple[str, ...] = ()  # other skills that may help
    free: bool = False  # costs no turn or check
    recovers: Condition | None = None
    allies: tuple[Who, ...] | None = None  # who may help, if not everyone
    in_conflict: bool = False
    extras: tuple[tuple[str, int], ...] = ()  # named dice from a conflict
    might: int = 0  # +s that stays out of the log, since it would betray an NPC's Might
    disarmed: bool = False
    secret: bool = False  # its dice stay sealed
    held: bool = False  # even a pass waits for the GM
    unattended: bool = False  # an NPC's dice, which fall with the players'
    lifestyle: int = 0  # what it adds to the roller's bill in town
    bill: bool = False  # it pays that bill
    guessing: bool = False  # at a hidden Ob, nobody learns pass or fail until the GM rules
    weapon: str = ""  # picked with the script
    action: Action | None = None  # the one that the weapon is used for


class Help(Frozen):
    helper: Who
    using: str
    wise: bool = False


class Spent(Frozen):
    """Treasure or cash of one kind."""

    name: str
    value: int
    count: int

    @property
    def dice(self) -> int:
        return self.value * self.count

    @property
    def counted(self) -> str:
        return f"{self.name} ×{self.count}" if self.count > 1 else self.name


class Picks(Frozen):
    """What the roller chose to bring."""

    trait: str = ""
    use: Use | None = None
    nature: bool = False
    channel: bool = False
    within: bool = False
    persona: int = 0
    gear: str = ""
    supplies: str = ""
    treasure: tuple[Spent, ...] = ()
    dice: int = 0
    successes: int = 0
    reason: str = ""
    instinct: bool = False
    press: bool = False  # wants the chance to spend even on a pass
    spell: str = ""


class Pool(Frozen):
    dice: int
    plus: int = 0
    minus: int = 0
    harder: int = 0  # added to the Ob
    parts: tuple[str, ...] = ()
    helpers: tuple[Who, ...] = ()

    @property
    def size(self) -> str:
        return self.notation(None)

    @property
    def working(self) -> str:
        return f"{' '.join(self.parts)} = {self.size}" if self.parts else self.size

    def notation(self, ob: int | None) -> str:
        words = [f"{self.dice}D"]
        words += [f"+{self.plus}s"] if self.plus else []
        words += [f"-{self.minus}s"] if self.minus else []
        words += [] if ob is None else [f"Ob{ob}"]
        return " ".join(words)


class Spend(Frozen):
    step: str
    rolled: Rolled
    paid: Receipt


def hits(rolled: Rolled | None) -> int:
    """Only wyrms are ever replaced, so every success that was drawn still counts."""
    return sum(face >= 4 for face in rolled.faces) if rolled else 0


class Attempt(Frozen):
    who: Who | None  # None until someone volunteers
    terms: Terms
    helps: tuple[Help, ...] = ()
    declined: tuple[Who, ...] = ()
    asked: tuple[Who, ...] = ()  # allies who are waited for
    help_lapsed: bool = False
    barred: tuple[str, ...] = ()  # traits that the GM has disallowed
    refused: tuple[Help, ...] = ()  # help that the GM has disallowed
    meant: Picks = Picks()  # what was chosen on leaving the test open, to be offered again
    picks: Picks = Picks()
    pool: Pool | None = None  # set when it is locked
    paid: Receipt | None = None
    rolled: Rolled | None = None
    lights_lit: int | None = None  # the party's count when the dice fell
    sealed: bool = False
    gifted: bool = False  # the opponent's trait has given its +2D
    gift: Rolled | None = None  # those two dice, if they came after the roll
    spends: tuple[Spend, ...] = ()
    stood: bool = False
    override: int | None = None
    tiebreakers: tuple[Rolled, ...] = ()
    conceded: str = ""  # the trait that broke a tie
    concession: Receipt | None = None

    @property
    def roller(self) -> int:
        assert self.who is not None, "nobody has volunteered"
        return self.who

    @property
    def locked(self) -> Pool:
        assert self.pool is not None, "the pool is not locked"
        return self.pool

    @property
    def latest(self) -> Rolled | None:
        return self.spends[-1].rolled if self.spends else self.rolled

    @property
    def ob(self) -> int | None:
        harder = self.pool.harder if self.pool else 0
        return None if self.terms.ob is None else self.terms.ob + harder

    @property
    def open_ob(self) -> int | None:
        return None if self.terms.hidden else self.ob

    @property
    def score(self) -> Score:
        if self.override is not None:
            return Score(self.override)
        successes = hits(self.latest) + hits(self.gift)
        return Score(successes, self.locked.plus + self.terms.might, self.locked.minus)

    @property
    def free(self) -> bool:
        """It costs no turn or check. An Exhausted character's instinct is harder, and not free."""
        return self.terms.free or (self.picks.instinct and not self.locked.harder)

    @property
    def trait(self) -> str:
        return self.picks.trait or self.conceded

    @property
    def spell(self) -> str:
        """The one that was cast, or is about to be."""
        return (self.picks if self.pool else self.meant).spell

    @property
    def entries(self) -> list[int]:
        """Its entries in the log, in the order drawn."""
        rolls = (self.rolled, self.gift, *(each.rolled for each in self.spends), *self.tiebreakers)
        return [rolled.entry for rolled in rolls if rolled]

    def afresh(self) -> "Attempt":
        """As it was before the pool was locked."""
        return Attempt(
            who=self.who,
            terms=self.terms,
            helps=self.helps,
            declined=self.declined,
            help_lapsed=self.help_lapsed,
            barred=self.barred,
            refused=self.refused,
            meant=Picks(spell=self.spell),
        )
