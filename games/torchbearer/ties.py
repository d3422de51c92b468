"""A tied versus test: a trait's concession, or a tiebreaker."""

from collections.abc import Iterator

from games.core import Dice, Offer, Preview
from games.fields import Choice, Values
from games.torchbearer import pool, traits
from games.torchbearer.attempt import Use
from games.torchbearer.bout import Side
from games.torchbearer.receipts import receipt
from games.torchbearer.rolling import odds
from games.torchbearer.skills import ABILITIES, NATURE
from games.torchbearer.state import Table, cannot_act


def tiebreaker(side: Side, round_: int) -> str:
    """A skill falls back on its Will or Health, and those on Nature."""
    terms = side.attempt.terms
    if round_ or terms.skill in ABILITIES or side.attempt.picks.nature:
        return NATURE
    return side.who.sheet.base(terms.skill, terms.base)


def can_concede(side: Side) -> bool:
    if side.npc or side.attempt.tiebreakers or cannot_act(side.who):
        return False
    return any(not traits.forbidden(side, trait, Use.TIE) for trait in side.who.sheet.traits)


def offers(side: Side) -> Iterator[Offer]:
    if not side.bout.tied or side.opponent is None or cannot_act(side.who):
        return
    attempt = side.attempt
    if attempt.terms.in_conflict:
        if not side.npc:
            yield _let_stand(side)
    elif len(attempt.tiebreakers) <= len(side.opponent.attempt.tiebreakers):
        yield _tiebreak(side)
    if not (side.npc or attempt.tiebreakers) and side.who.sheet.traits:
        yield _concede(side)


def _let_stand(side: Side) -> Offer:
    return Offer(
        "stand",
        "Let the tie stand",
        lambda *_: side.table.with_procedure(side.owner.but(bout=side.bout.but(tie_stands=True))),
        by=side.who.id,
        waiting="concede the tie, or let it stand",
        primary=True,
    )


def _throw(side: Side, dice: Dice) -> Side:
    earlier = side.attempt.tiebreakers
    ability = tiebreaker(side, len(earlier))
    built = pool.plain(side.who, ability)
    label = f"{side.name}: tiebreaker, {ability}"
    rolled = dice.roll(built.size, label=label, working=built.working)
    return side.but(tiebreakers=(*earlier, rolled))


def _tiebreak(side: Side) -> Offer:
    earlier = side.attempt.tiebreakers
    ability = tiebreaker(side, len(earlier))
    built = pool.plain(side.who, ability)

    # An NPC's dice fall with the player's, unless the player's have fallen already.
    other = side.opponent
    follows = other is not None and len(other.attempt.tiebreakers) == len(earlier)
    idle = side.attempt.terms.unattended and follows

    def run(_: Values, dice: Dice) -> Table:
        after = _throw(side, dice)
        foe = after.opponent
        if foe and follows and foe.attempt.terms.unattended and not cannot_act(foe.who):
            after = _throw(foe, dice)
        return after.table

    return Offer(
        "tiebreak",
        f"Roll {ability} to break the tie",
        run,
        by=side.who.id,
        preview=lambda _: Preview([built.working], odds(built, None)),
        hint="If you leave it, the player’s roll brings these dice with it." if idle else "",
        waiting="" if idle else "break the tie",
        primary=not idle,
        rolls=True,
    )


def _concede(side: Side) -> Offer:
    options = [traits.option(side, trait, Use.TIE) for trait in side.who.sheet.traits]

    def run(values: Values, _: Dice) -> Table:
        traits.require_narration(values)
        name = traits.chosen(values)[0]
        table = traits.spend(side.table, side.who.id, name, Use.TIE)
        return side.but(table, conceded=name, concession=receipt(side.table, table)).table

    return Offer(
        "concede",
        "Concede the tie with a trait",
        run,
        by=side.who.id,
        fields=[Choice("trait", "Trait", options)],
        blocked="" if can_concede(side) else options[0].blocked,
        prose="How does the trait cost you this?",
    )
