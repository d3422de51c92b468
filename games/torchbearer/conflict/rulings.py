"""The GM's hand in a conflict: overrides, the compromise, and ending it early."""

from collections.abc import Iterator

from games.core import Dice, Offer
from games.fields import Choice, Choices, Group, Number, Option, Text, Values
from games.refusal import Refusal
from games.torchbearer import terms
from games.torchbearer.bout import Side
from games.torchbearer.conditions import HARDSHIPS, Condition
from games.torchbearer.conflict import exchange, scripts
from games.torchbearer.conflict.struggle import Step, Struggle
from games.torchbearer.conflict.team import PARTY
from games.torchbearer.receipts import receipt
from games.torchbearer.state import Table, afflict, named


def offers(table: Table, conflict: Struggle) -> Iterator[Offer]:
    yield _compromise(table, conflict)
    for side in conflict.sides(table):
        if not (conflict.bout.begun if conflict.bout.versus else side.attempt.pool):
            yield _modify(side)
    for index, team in enumerate(conflict.teams):
        if team.start:
            yield _points(table, conflict, index)
    yield Offer(
        "cancel",
        "Cancel the conflict",
        lambda *_: conflict.cancel(table),
        hint="All of its dice are voided, and what was spent is refunded.",
    )


def _modify(side: Side) -> Offer:
    def run(values: Values, _: Dice) -> Table:
        changed = terms.read_modifiers(side.table, side.attempt.terms, values)
        words = ", ".join(terms.modifiers(changed)) or "no modifiers"
        return side.but(side.table.say(f"The GM gives {side.name} {words}."), terms=changed).table

    return Offer(
        "modify",
        f"Modify {side.name}’s roll",
        run,
        about=side.attempt.who,
        fields=terms.modifier_fields(side.attempt.terms),
    )


def _points(table: Table, conflict: Struggle, index: int) -> Offer:
    team, name = conflict.teams[index], conflict.side_name(table, index)

    def run(values: Values, _: Dice) -> Table:
        changed = scripts.read_points(team, values).but(start=values.number("start"))
        if changed.disposition > changed.start:
            raise Refusal(f"These hit points make {changed.disposition}: raise the start.", "start")
        return table.with_procedure(conflict.with_team(index, changed)).say(
            f"The GM sets {name} to {changed.disposition} of {changed.start}: "
            f"{scripts.points_in_words(table, changed)}."
        )

    start = Number("start", "Starting disposition", low=1, high=999, initial=team.start)
    return Offer(
        "points",
        f"Override hit points: {name}",
        run,
        about=team.captain,
        fields=[scripts.point_fields(table, team), start],
    )


def _compromise(table: Table, conflict: Struggle) -> Offer:
    over = conflict.position.step is Step.COMPROMISE
    members = named(table.characters[member] for member in conflict.teams[PARTY].members)
    conditions = [Option("", "None"), *(Option(c, c) for c in (*HARDSHIPS, Condition.DEAD))]

    def run(values: Values, _: Dice) -> Table:
        agreed, condition = values.text("compromise"), values.text("condition")
        if bool(condition) != bool(values.many("on")):
            raise Refusal("Choose both a condition and who gains it, or neither.", "condition")
        line = "The conflict is over." if over else "The GM ends the conflict here."
        after = table.say(f"{line} The compromise: {agreed}" if agreed else line)
        for member in values.many("on"):
            after = afflict(after, int(member), Condition(condition))
        return conflict.finish(after, receipt(table, after))

    return Offer(
        "compromise",
        "Settle the compromise" if over else "End the conflict early",
        run,
        fields=[
            Text("compromise", "The compromise, in a line", limit=300),
            Group(
                "A condition as part of it",
                [Choice("condition", "Condition", conditions), Choices("on", "For", members)],
                folded=True,
            ),
        ],
        hint=exchange.ending(table, conflict) if over else "What was rolled and spent stands.",
        waiting="settle the compromise" if over else "",
        primary=over,
        prose="How does it end?",
    )
