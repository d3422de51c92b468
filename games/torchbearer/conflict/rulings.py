"""The GM's hand in a conflict: overrides, the compromise, and ending it early."""

from collections.abc import Iterator

from games.core import Dice, Offer, Secret
from games.fields import Choice, Choices, Group, Number, Option, Text, Values
from games.refusal import Refusal
from games.torchbearer import terms
from games.torchbearer.afflictions import afflict
from games.torchbearer.bout import Side
from games.torchbearer.conditions import HARDSHIPS, Condition
from games.torchbearer.conflict import scripts
from games.torchbearer.conflict.struggle import Step, Struggle
from games.torchbearer.conflict.team import PARTY
from games.torchbearer.receipts import receipt
from games.torchbearer.state import Table, named


def offers(table: Table, conflict: Struggle) -> Iterator[Offer]:
    yield _compromise(table, conflict)
    for side in conflict.sides(table):
        if not side.attempt.pool:
            yield _modify(side)
    if any(team.start for team in conflict.teams):
        yield _points(table, conflict)
    yield Offer(
        "cancel",
        "Cancel the conflict",
        lambda *_: conflict.cancel(table),
        hint="All of its dice are voided, and what was spent is refunded.",
        prose="Anything to add?",
        rare=True,
    )


def _modify(side: Side) -> Offer:
    def run(values: Values, _: Dice) -> Table:
        terms.check_can_be_helped(side.table, side.who.id, values)
        changed = terms.read_modifiers(side.table, side.attempt.terms, values)
        words = ", ".join(terms.modifiers(changed)) or "no modifiers"
        table = side.table.say(f"The GM gives {side.name} {words}.", about=[side.who.id])
        return side.but(table, terms=changed).table

    return Offer(
        "modify",
        f"Modify {side.name}’s roll",
        run,
        about=side.attempt.who,
        fields=terms.modifier_fields(side.attempt.terms),
        rare=True,
    )


def _points(table: Table, conflict: Struggle) -> Offer:
    teams = {index: team for index, team in enumerate(conflict.teams) if team.start}

    def run(values: Values, _: Dice) -> Table:
        after, changed = table, conflict
        for index, old in teams.items():
            team = scripts.read_points(old, values).but(start=values.number(f"start_{index}"))
            if team.disposition > team.start:
                reason = f"These hit points make {team.disposition}: raise the start to match."
                raise Refusal(reason, f"start_{index}")
            if team != old:
                changed = changed.with_team(index, team)
                name = conflict.side_name(table, index)
                if team.hidden:
                    line = f"The GM changes the hit points of {name}, which is {team.losses}."
                    after = after.say(line, about=[team.captain])
                after = after.say(
                    f"The GM sets {name} to {team.disposition} of "
                    f"{team.start}: {scripts.points_in_words(table, team)}.",
                    Secret() if team.hidden else None,
                    about=team.staying,
                )
        if changed is conflict:
            raise Refusal("No number was changed.")
        return after.with_procedure(changed)

    fields = [
        Group(
            conflict.side_name(table, index),
            [
                *scripts.point_fields(table, team),
                Number(f"start_{index}", "Out of", low=1, high=999, initial=team.start),
            ],
            layout="grid",
        )
        for index, team in teams.items()
    ]
    return Offer("points", "Override hit points", run, fields=fields, rare=True)


def _compromise(table: Table, conflict: Struggle) -> Offer:
    over = conflict.position.step is Step.COMPROMISE
    members = named(table.characters[member] for member in conflict.teams[PARTY].staying)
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
        hint="" if over else "What was rolled and spent stands.",
        waiting="settle the compromise" if over else "",
        primary=over,
        prose="How does it end?",
        rare=True,
    )
