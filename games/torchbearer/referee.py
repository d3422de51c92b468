"""Running a bout: whose move it is, what happens by itself, and what the result does."""

from collections.abc import Iterator
from dataclasses import replace

from games.core import Dice, Offer, Secret
from games.fields import Choice, Number, Option, Values
from games.results import Role
from games.torchbearer import advancement, helping, rewind, rolling, spends, ties
from games.torchbearer.attempt import hits
from games.torchbearer.bout import Rolling, Side
from games.torchbearer.defaults import Default
from games.torchbearer.outcome import Outcome, judge_versus
from games.torchbearer.skills import NATURE
from games.torchbearer.state import Table
from games.words import successes


def offers(table: Table, owner: Rolling) -> Iterator[Offer]:
    for side in owner.sides(table):
        yield from rolling.offers(side)
        yield from helping.offers(side)
        yield from spends.offers(side)
        yield from ties.offers(side)


def overrides(table: Table, owner: Rolling) -> Iterator[Offer]:
    for side in owner.sides(table):
        if side.attempt.trait:
            yield _disallow(side)
        if helping.given(side):
            yield _disallow_help(side)
        if side.attempt.rolled:
            yield _override(side)


def unstuck(found: list[Offer], key: str, task: str) -> list[Offer]:
    """If nobody else can move, as when the roller has died, it falls to that offer of the GM's."""
    if any(offer.waiting and not offer.blocked for offer in found):
        return found
    return [replace(offer, waiting=task) if offer.key == key else offer for offer in found]


def _disallow(side: Side) -> Offer:
    trait = side.attempt.trait

    def run(*_: object) -> Table:
        table = side.table.say(
            f"The GM disallows {side.name}’s use of {trait}. It is refunded.", about=[side.who.id]
        )
        table, owner = side.owner.reopen(table)
        if side.attempt.conceded:
            rounds = max(len(attempt.tiebreakers) for attempt in owner.bout.attempts)
            table, bout = rewind.untie(table, owner.bout, keep=rounds)
        else:
            table, bout = rewind.unroll(table, owner.bout, side.index)
        again = Side(table, owner.but(bout=bout), side.index)
        return again.but(barred=(*side.attempt.barred, trait)).table

    return Offer(
        "disallow",
        f"Disallow {trait}",
        run,
        about=side.attempt.who,
        hint="The trait is refunded. Dice rolled with it are voided, to be rolled again.",
        prose="Why does it not fit?",
        rare=True,
    )


def _disallow_help(side: Side) -> Offer:
    helps = {str(given.helper): given for given in helping.given(side)}

    def run(values: Values, _: Dice) -> Table:
        refused, again = helps[values.text("helper")], side
        name = side.table.name(refused.helper)
        table = side.table.say(
            f"The GM disallows {name}’s help with {refused.using}.", about=[refused.helper]
        )
        if side.attempt.pool:
            table, owner = side.owner.reopen(table)
            table, bout = rewind.unroll(table, owner.bout, side.index)
            again = Side(table, owner.but(bout=bout), side.index)
        return again.but(table, refused=(*side.attempt.refused, refused)).table

    options = [Option(key, helping.described(side.table, given)) for key, given in helps.items()]
    return Offer(
        "disallow-help",
        f"Disallow help for {side.name}" if side.opponent else "Disallow help",
        run,
        about=side.attempt.who,
        fields=[Choice("helper", "Whose", options, radio=True)],
        hint="Dice rolled with it are voided, to be rolled again." if side.attempt.pool else "",
        prose="Why does it not fit?",
        rare=True,
    )


def _override(side: Side) -> Offer:
    def run(values: Values, _: Dice) -> Table:
        number = values.number("successes")
        line = f"The GM overrides the dice: {side.name} has {successes(number)}."
        table, owner = side.owner.reopen(side.table.say(line, about=[side.who.id]))
        table, bout = rewind.untie(table, owner.bout)
        changed = Side(table, owner.but(bout=bout), side.index).but(override=number)
        # Whoever kept a roll against one result may think again against another.
        return changed.opponent.but(stood=False).table if changed.opponent else changed.table

    return Offer(
        "override",
        f"Override {side.name}’s result",
        run,
        about=side.attempt.who,
        fields=[Number("successes", "Successes, all told", high=50)],
        hint="The roll stays in the log as it fell, and the table sees the override.",
        rare=True,
    )


def settle(table: Table, owner: Rolling) -> Table:
    """One pass over the bout. It is called again for as long as anything changes."""
    for index in range(len(owner.bout.attempts)):
        side = _settle_side(Side(table, owner, index))
        table, owner = side.table, side.owner
    bout = owner.bout
    if bout.versus and bout.rolled and bout.first is None:
        lead = judge_versus(bout.attempts[0].score, bout.attempts[1].score).margin
        bout = bout.but(first=int(lead > 0))
    if bout.tied and bout.attempts[0].terms.in_conflict:
        asked = any(ties.can_concede(side) and not side.who.away for side in owner.sides(table))
        bout = bout.but(tie_stands=not asked)
    return table.with_procedure(owner.but(bout=bout))


def _settle_side(side: Side) -> Side:
    side = helping.settle(side)
    attempt = side.attempt
    if attempt.sealed and attempt.rolled and side.opponent and side.opponent.attempt.pool:
        faces = ", ".join(map(str, attempt.rolled.faces)) or "no dice"
        line = f"{side.name}’s sealed roll was {faces}: {successes(hits(attempt.rolled))}."
        table = side.table.unsealing([attempt.rolled.entry]).say(
            line, about=[side.who.id], role=Role.STEP
        )
        side = side.but(table, sealed=False)
    if side.bout.may_spend(side.index) and not spends.worth_asking(side):
        side = side.but(stood=True)
    return side


def default(owner: Rolling) -> Default:
    bout = owner.bout
    if bout.tied:
        return Default.TIE_STANDS if bout.attempts[0].terms.in_conflict else Default.NONE
    by_stage = {"spend": Default.NO_SPEND, "help": Default.NO_HELP}
    return by_stage.get(bout.stage.split()[0], Default.NONE)


def lapse(table: Table, owner: Rolling) -> Table:
    bout = owner.bout
    if not default(owner):
        return table
    if bout.tied:
        return table.with_procedure(owner.but(bout=bout.but(tie_stands=True)))
    for index, attempt in enumerate(owner.bout.attempts):
        if owner.bout.may_spend(index):
            table = table.say(
                f"{table.name(attempt.roller)} keeps the roll.",
                about=[attempt.roller],
                role=Role.STEP,
            )
            bout = bout.with_attempt(index, attempt.but(stood=True))
        elif attempt.asked:
            table = table.say("Nobody waits for more help.", role=Role.STEP)
            bout = bout.with_attempt(index, attempt.but(help_lapsed=True, asked=()))
    return table.with_procedure(owner.but(bout=bout))


def verdict(side: Side, outcome: Outcome, *, numbers: bool = True) -> str:
    """The result in words, to follow the roller's name."""
    if not numbers:
        return "passes" if outcome.passed else "fails"
    total, margin = successes(outcome.successes), abs(outcome.margin)
    if side.bout.versus:
        if outcome.tied:
            return f"ties, with {total}"
        return f"{'wins' if outcome.passed else 'loses'} by {margin}, with {total}"
    result = (
        f"{'passes' if outcome.passed else 'fails'} by {margin}" if margin else "passes exactly"
    )
    return f"{result}, with {total} against Ob {side.attempt.ob}"


def announce(table: Table, side: Side, outcome: Outcome) -> Table:
    start, about = f"{side.name}’s {side.attempt.terms.skill}", [side.who.id]
    if not side.attempt.terms.hidden:
        return table.say(f"{start} {verdict(side, outcome)}.", about=about, role=Role.VERDICT)
    table = table.say(
        f"{start} {verdict(side, outcome, numbers=False)}.", about=about, role=Role.VERDICT
    )
    return table.say(f"{start} {verdict(side, outcome)}.", Secret(), about=about, role=Role.VERDICT)


def marked(side: Side, outcome: Outcome) -> str:
    """The rating that earns a mark: none at Ob 0 or for a tie, though a tiebreaker earns one."""
    attempt = side.attempt
    conceded = any(each.conceded for each in side.bout.attempts)
    if outcome.tied or conceded or (attempt.ob == 0 and not side.bout.versus):
        return ""
    if attempt.tiebreakers:
        return ties.tiebreaker(side, len(attempt.tiebreakers) - 1)
    return NATURE if attempt.picks.nature else attempt.terms.skill


def mark_and_tax(table: Table, side: Side, outcome: Outcome, rating: str) -> Table:
    attempt = side.attempt
    if rating:
        table = advancement.mark(
            table, attempt.roller, rating, passed=outcome.passed, base=attempt.terms.base
        )
    if withheld_tax(side):
        return table
    return advancement.tax(table, attempt.roller, _tax_due(side, outcome))


def _tax_due(side: Side, outcome: Outcome) -> int:
    chosen = side.attempt.picks
    return advancement.tax_due(
        outcome, channelled=chosen.channel, in_place=chosen.nature, within=chosen.within
    )


def withheld_tax(side: Side) -> int:
    """A tax by the margin would give a hidden Ob away, so it waits for the GM's ruling."""
    outcome, terms = side.bout.outcome(side.index), side.attempt.terms
    if outcome is None or outcome.margin >= 0 or terms.recovers or not terms.hidden:
        return 0
    return _tax_due(side, outcome)
