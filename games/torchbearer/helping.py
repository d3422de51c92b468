"""Help from allies: who may give it, who is waited for, and the standing order."""

from collections.abc import Iterator
from itertools import islice

from games import roster
from games.core import Dice, Offer
from games.fields import Choice, Option, Values
from games.results import Role
from games.torchbearer.attempt import Help
from games.torchbearer.bout import Side
from games.torchbearer.conditions import Condition
from games.torchbearer.state import ALWAYS_HELP, Character, Table, living


def _allies(side: Side) -> list[Character]:
    terms = side.attempt.terms
    if terms.recovers or side.npc:
        return []
    busy = {attempt.who for attempt in side.bout.attempts}
    if side.opponent:
        busy |= {given.helper for given in side.opponent.attempt.helps}
    allowed = terms.allies
    able = (
        who
        for who in roster.once(side.table.characters, living, lambda: living(side.table))
        if who.id not in busy and (allowed is None or who.id in allowed)
    )
    return list(islice(able, roster.MOST_IN_PARTY))  # only a party stored past the limit has more


def _ways(side: Side, who: Character) -> list[Help]:
    """Skills first, then wises."""
    attempt = side.attempt
    skills = (attempt.terms.skill, *attempt.terms.related)
    ways = roster.once(
        side.table.characters, (_open_to, who.id, skills), lambda: _open_to(who, skills)
    )
    return [way for way in ways if way not in attempt.refused] if attempt.refused else ways


def _open_to(who: Character, skills: tuple[str, ...]) -> list[Help]:
    sheet = who.sheet
    if sheet.has(Condition.AFRAID):
        return []
    wises = () if sheet.has(Condition.ANGRY) else sheet.wises
    ways = [
        Help(helper=who.id, using=skill) for skill in dict.fromkeys(skills) if sheet.dice(skill)
    ]
    return ways + [Help(helper=who.id, using=wise, wise=True) for wise in wises]


def counted(side: Side) -> list[Help]:
    """The help that still holds: an ally may have become Afraid since, or taken the test."""
    allies = {who.id: who for who in _allies(side)} if side.attempt.helps else {}
    return [
        way
        for way in side.attempt.helps
        if way.helper in allies and way in _ways(side, allies[way.helper])
    ]


def given(side: Side) -> list[Help]:
    """The help that is in the pool, or would be."""
    return list(side.attempt.helps) if side.attempt.pool else counted(side)


def described(table: Table, way: Help) -> str:
    return f"{table.name(way.helper)} ({way.using})"


def settle(side: Side) -> Side:
    """Apply standing orders, and note who else is worth waiting for."""
    attempt = side.attempt
    if attempt.pool:
        return side
    helps, asked = counted(side), []
    answered = {*attempt.declined, *(way.helper for way in helps)}
    # Between two of the party, an order to help cannot say whom.
    rivals = side.opponent is not None and not side.opponent.npc
    waits = not (attempt.help_lapsed or attempt.terms.in_conflict or rivals)
    for who in _allies(side):
        ways = [] if who.id in answered else _ways(side, who)
        if not ways or ways[0].wise:
            continue
        if ALWAYS_HELP in who.orders and not rivals:
            helps.append(ways[0])
        elif waits and not who.away and attempt.who is not None:
            asked.append(who.id)
    return side.but(helps=tuple(helps), asked=tuple(asked))


def offers(side: Side) -> Iterator[Offer]:
    if side.attempt.pool:
        return
    helping = {way.helper for way in side.attempt.helps}
    for who in _allies(side):
        if who.id in helping:
            yield _decline(side, who, "Withdraw help", f"{who.name} no longer helps.")
            continue
        yield _help(side, who)
        if who.id in side.attempt.asked:
            yield _decline(side, who, "Don’t help", f"{who.name} does not help.")


def _help(side: Side, who: Character) -> Offer:
    attempt, ways = side.attempt, _ways(side, who)
    whom = "whoever volunteers" if attempt.who is None else side.name
    ways_by_name = {way.using: way for way in reversed(ways)}

    def run(values: Values, _: Dice) -> Table:
        way = ways_by_name[values.text("using")] if "using" in values else ways[0]
        about = [who.id] if attempt.who is None else [who.id, attempt.who]
        table = side.table.say(
            f"{who.name} helps {whom} with {way.using}: +1D.", about=about, role=Role.STEP
        )
        return side.but(table, helps=(*attempt.helps, way)).table

    if who.sheet.has(Condition.AFRAID):
        blocked = f"{who.name} is Afraid, and cannot help."
    elif not ways and any(way.helper == who.id for way in attempt.refused):
        blocked = f"The GM has disallowed {who.name}’s help on this test."
    else:
        blocked = "" if ways else f"{who.name} has no {attempt.terms.skill}, and no wise to use."
    asked = who.id in attempt.asked and not blocked
    # A wise is always shown, since the helper has to judge whether it fits.
    plain = len(ways) == 1 and not ways[0].wise
    using = Choice("using", "Help with", [Option(way.using, way.using) for way in ways])
    return Offer(
        "help",
        f"Help {whom}",
        run,
        by=who.id,
        about=attempt.who,
        fields=[] if plain else [using],
        hint="You lend a die, and share in a twist or a lesser condition.",
        blocked=blocked,
        waiting=f"help {whom}, or not" if asked else "",
        primary=asked,
        prose="How do you help?",
    )


def _decline(side: Side, who: Character, label: str, line: str) -> Offer:
    attempt = side.attempt

    def run(*_: object) -> Table:
        helps = tuple(way for way in attempt.helps if way.helper != who.id)
        declined = tuple(sorted({*attempt.declined, who.id}))
        return side.but(
            side.table.say(line, about=[who.id], role=Role.STEP), helps=helps, declined=declined
        ).table

    return Offer("decline", label, run, by=who.id, about=attempt.who)
