"""On a failure the GM gives either a twist, or the goal with a condition."""

from collections.abc import Callable, Iterator

from games.core import Dice, Offer
from games.fields import Choice, Field, Group, Layout, Number, Option, Text, Values
from games.refusal import Refusal
from games.results import Role
from games.torchbearer import advancement, referee, terms
from games.torchbearer.afflictions import afflict
from games.torchbearer.bout import Side
from games.torchbearer.conditions import HARDSHIPS, Condition
from games.torchbearer.receipts import receipt
from games.torchbearer.state import Table
from games.torchbearer.trial import Trial
from games.words import listed

Call = Callable[[Table, Values], Table]


def offers(test: Trial, side: Side, next_fields: Layout, call: Call) -> Iterator[Offer]:
    blocked = "" if test.judged else "The result is not final until the roll is kept."
    yield _twist(test, side, next_fields, call, blocked)
    yield _condition(test, side, blocked)


def _tax_fields(side: Side) -> list[Field]:
    due = referee.withheld_tax(side)
    hint = "This is the margin, so it gives the hidden Ob away. Lower it to keep the secret."
    return [Number("tax", "Tax on Nature", high=due, initial=due, hint=hint)] if due else []


def _finish(test: Trial, side: Side, table: Table, values: Values) -> Table:
    if "tax" in values:
        tax = values.number("tax")
        table = table.say(
            f"The Ob is hidden, so the GM sets the tax on Nature: {tax}.", role=Role.STEP
        )
        table = advancement.tax(table, side.who.id, tax)
    return test.finish(table, receipt(side.table, table))


def _twist(test: Trial, side: Side, next_fields: Layout, call: Call, blocked: str) -> Offer:
    def run(values: Values, _: Dice) -> Table:
        sharing = (side.who.id, *side.attempt.locked.helpers)
        names, twist = listed(map(side.table.name, sharing)), values.text("twist")
        line = f"A twist for {names}: {twist}" if twist else f"A twist for {names}."
        table = _finish(test, side, side.table.say(line, about=sharing), values)
        if values.text("skill"):
            return call(table, values)
        if stray := terms.answered(next_fields, values):
            what = "its Ob" if stray.name == "ob" else f"“{stray.label}”"
            raise Refusal(f"Name the next test’s skill, or clear {what}.", "skill")
        return table

    return Offer(
        "twist",
        "Call a twist",
        run,
        fields=[
            Text("twist", "The twist, in a line", limit=300),
            *_tax_fields(side),
            Group("Open the next test", next_fields, folded=True),
        ],
        blocked=blocked,
        waiting="" if blocked else f"rule on {side.name}’s failure",
        prose="What goes wrong?",
        calls=True,
    )


def _condition(test: Trial, side: Side, blocked: str) -> Offer:
    helpers = side.attempt.locked.helpers
    options = [
        Option(each, each, f"{side.name} is already {each}." if side.who.sheet.has(each) else "")
        for each in HARDSHIPS
    ]

    def run(values: Values, _: Dice) -> Table:
        condition = Condition(values.text("condition"))
        table = side.table.say(
            f"{side.name} gets the goal, with a condition.", about=[side.who.id], role=Role.STEP
        )
        table = afflict(table, side.who.id, condition)
        if values.text("lesser"):
            lesser = Condition(values.text("lesser"))
            if HARDSHIPS.index(lesser) >= HARDSHIPS.index(condition):
                raise Refusal(f"A helper’s condition must be less than {condition}.", "lesser")
            for helper in helpers:
                table = afflict(table, helper, lesser)
        return _finish(test, side, table, values)

    fields = [Choice("condition", f"Condition for {side.name}", options)]
    if helpers:
        label = f"A lesser one for {listed(map(side.table.name, helpers))}"
        lessers = [Option("", "None"), *(Option(each, each) for each in HARDSHIPS[:-1])]
        fields.append(Choice("lesser", label, lessers))
    if all(option.blocked for option in options):
        blocked = blocked or f"{side.name} has every condition already."
    return Offer(
        "condition",
        "Grant the goal with a condition",
        run,
        fields=[*fields, *_tax_fields(side)],
        blocked=blocked,
        prose="What does it cost?",
    )
