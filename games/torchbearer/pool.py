"""Building the pool, in the order that the rules give."""

from games.refusal import Refusal
from games.torchbearer import armoury, helping, treasure
from games.torchbearer.attempt import Picks, Pool, Use
from games.torchbearer.bout import Side
from games.torchbearer.conditions import Condition
from games.torchbearer.sheet import Sheet
from games.torchbearer.skills import NATURE, TOWN_ABILITIES
from games.torchbearer.state import Character

Part = tuple[str, int]
GIFT = 2


def npc_dice(sheet: Sheet, name: str) -> int:
    """An NPC rolls its Nature for whatever it has no rating in."""
    return sheet.dice(name) or sheet.nature


def rating(who: Character, name: str) -> int:
    return npc_dice(who.sheet, name) if who.npc else who.sheet.dice(name)


def from_conditions(sheet: Sheet, skill: str, *, recovery: bool = False) -> list[Part]:
    if skill in TOWN_ABILITIES:
        return []
    effects = {Condition.FRESH: 1} | (
        {} if recovery else {Condition.INJURED: -1, Condition.SICK: -1}
    )
    return [(str(condition), dice) for condition, dice in effects.items() if sheet.has(condition)]


def _total(parts: list[Part]) -> int:
    return sum(dice for _, dice in parts)


def _words(parts: list[Part]) -> list[str]:
    return [f"{'+' if dice > 0 else '−'} {name} {abs(dice)}" for name, dice in parts if dice]


def plain(who: Character, ability: str) -> Pool:
    """An ability with nothing added but conditions, as for a tiebreaker."""
    start, parts = rating(who, ability), from_conditions(who.sheet, ability)
    words = () if who.npc else (f"{ability} {start}", *_words(parts))
    return Pool(dice=max(0, start + _total(parts)), parts=words)


def with_gift(pool: Pool) -> Pool:
    words = _words([("the opponent’s trait", GIFT)]) if pool.parts else []
    return pool.but(dice=pool.dice + GIFT, parts=(*pool.parts, *words))


def check(side: Side, picks: Picks) -> None:
    """Refuse a use of Nature or treasure that this skill rules out."""
    skill = side.attempt.terms.skill
    treasure.check(side, picks)
    if picks.nature and side.who.sheet.knows(skill):
        raise Refusal("Nature stands in only for a skill that you have not learned.", "nature")
    if picks.channel and skill in TOWN_ABILITIES:
        raise Refusal("Nature cannot be channelled into Resources or Circles.", "channel")


def _start(side: Side, picks: Picks) -> tuple[str, bool]:
    """What is rolled, and whether it is halved."""
    sheet, terms = side.who.sheet, side.attempt.terms
    if side.npc or sheet.knows(terms.skill):
        return terms.skill, False
    if picks.nature:
        return NATURE, False
    if sheet.has(Condition.AFRAID):
        raise Refusal(f"{side.name} is Afraid: use Nature, not Beginner’s Luck.", "nature")
    return sheet.base(terms.skill, terms.base), True


def _late_parts(side: Side, picks: Picks) -> list[Part]:
    """The dice that Beginner's Luck does not halve."""
    sheet, terms = side.who.sheet, side.attempt.terms
    helpful = picks.use is Use.FOR and sheet.trait(picks.trait).level < 3
    return [
        (picks.trait, helpful - (picks.use is Use.AGAINST)),
        *((spent.name, spent.dice) for spent in picks.treasure),
        ("persona", picks.persona),
        ("channelled Nature", sheet.nature * picks.channel),
        *from_conditions(sheet, terms.skill, recovery=terms.recovers is not None),
        (terms.weapon, armoury.bonus(side).dice),
        *terms.extras,
        ("the GM’s modifier", terms.dice),
        (picks.reason, picks.dice),
    ]


def build(side: Side, picks: Picks) -> Pool:
    sheet, terms = side.who.sheet, side.attempt.terms
    check(side, picks)
    name, halved = _start(side, picks)
    helps = helping.counted(side)
    early = [(f"help from {side.table.name(given.helper)}", 1) for given in helps]
    early += [(item, 1) for item in (picks.supplies, picks.gear) if item]
    start = rating(side.who, name)
    dice, words = start + _total(early), [f"{name} {start}", *_words(early)]
    if halved:
        dice = (dice + 1) // 2
        words = [f"({' '.join(words)}, halved for Beginner’s Luck) {dice}"]
    late = _late_parts(side, picks)
    dice += _total(late)
    if dice < 1 and (picks.use is Use.AGAINST or picks.dice < 0):
        raise Refusal("You cannot give up a die when that would leave none to roll.", "trait")
    mastered = picks.use is Use.FOR and sheet.trait(picks.trait).level == 3
    weary = picks.instinct and sheet.has(Condition.EXHAUSTED)
    edge = armoury.bonus(side).successes
    words += [*_words(late), *(f"{each}s" for each in _words([(terms.weapon, edge)]))]
    return Pool(
        dice=max(0, dice),
        plus=terms.plus + mastered + max(0, picks.successes) + max(0, edge),
        # A versus test has no Ob to raise, so it costs a success there.
        minus=terms.minus + max(0, -picks.successes) + max(0, -edge) + (weary and side.bout.versus),
        harder=int(weary),
        parts=() if side.npc else tuple(words),
        helpers=tuple(given.helper for given in helps),
    )
