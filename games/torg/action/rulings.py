"""What the GM can do to an open action."""

from collections.abc import Iterator
from functools import partial

from games.core import Dice, Offer
from games.fields import Group, Text, Values
from games.refusal import Refusal
from games.torg.action import outcome, terms
from games.torg.action.attempt import Attempt
from games.torg.action.rolling import record
from games.torg.possibilities import refund
from games.torg.table import Torg
from games.words import because

_TWIST = Text("twist", "The twist, in a line", limit=500)


def offers(table: Torg, action: Attempt, *, stuck: bool) -> Iterator[Offer]:
    """`stuck` says that no character is able to take the action further."""
    if action.step in ("difficulty", "ruling"):
        needed = action.step == "ruling" or not action.terms.defence
        yield Offer(
            "rule",
            "Set the difficulty",
            partial(_rule, table, action),
            fields=terms.difficulty_fields(
                action.terms,
                required=needed,
                hint="Usually 10 to 12." if needed else "Left blank, it is the target’s defence.",
            ),
            waiting="set the difficulty",
            primary=True,
            prose="What happens?" if action.rolls else "What do they face?",
        )
    elif action.step == "failed":
        yield from _failure_offers(table, action)
    elif stuck:
        yield _cancel_offer(table, action, waiting="reassign or cancel an action")
        yield _amend_offer(table, action)
        return
    yield _amend_offer(table, action)
    yield _cancel_offer(table, action)


def _amend_offer(table: Torg, action: Attempt) -> Offer:
    return Offer(
        "amend",
        "Amend" if action.rolls else "Amend or reassign",
        partial(_amend, table, action),
        fields=terms.form(table, action.terms, rolled=bool(action.rolls)),
    )


def _cancel_offer(table: Torg, action: Attempt, waiting: str = "") -> Offer:
    text = f"The GM cancels {action.title(table)}."
    return Offer(
        "cancel",
        "Cancel",
        lambda values, dice: outcome.cancel(table, action, text),
        hint="Any dice are voided, and what was spent is given back.",
        waiting=waiting,
        prose="Why, if you care to say",
    )


def _failure_offers(table: Torg, action: Attempt) -> Iterator[Offer]:
    sequel = terms.form(table, terms.BLANK.but(who=action.actor), skill=False)
    yield Offer(
        "twist",
        "Call a twist",
        partial(_twist, table, action),
        fields=[_TWIST, Group("Call the next action", sequel, folded=True)],
        waiting="say what the failure brings",
        primary=True,
        prose="What goes wrong?",
    )
    yield Offer(
        "move_on",
        "Just a failure",
        lambda values, dice: let_fail(table, action),
        prose="What happens?",
    )


def let_fail(table: Torg, action: Attempt) -> Torg:
    return outcome.finish(table.say("The failure stands."), action, "failure")


def _rule(table: Torg, action: Attempt, values: Values, dice: Dice) -> Torg:
    ruled = action.terms.but(
        difficulty=values.maybe_number("difficulty"), hidden=values.flag("hidden")
    )
    action = action.but(terms=ruled, step="ruling" if action.rolls else "roll")
    difficulty = terms.details(table, action, gm=False)["Difficulty"]
    text = f"The GM sets the difficulty for {action.title(table)} ({difficulty})."
    return table.with_procedure(action).say(text, about=action.named)


def _amend(table: Torg, action: Attempt, values: Values, dice: Dice) -> Torg:
    amended = action.but(terms=terms.read(table, values, action.terms))
    if not action.rolls:
        amended = terms.invited(amended.but(step="roll"), values)
    if amended == action:
        raise Refusal("Nothing was changed.")
    table = terms.announce_change(table, action, amended)
    if amended.terms.who != action.terms.who:
        table, amended = refund(table, action.spends), amended.but(spends=())
    if action.step == "failed" and amended.margin != action.margin:
        amended = amended.but(step="ruling")
    return record(table, amended)


def _twist(table: Torg, action: Attempt, values: Values, dice: Dice) -> Torg:
    twist, follows = values.text("twist"), bool(values.text("skill"))
    if not (twist or follows or values.narrated):
        raise Refusal("Say what the twist is.", "twist")
    if not follows and (values.text("stakes") or values.maybe_number("difficulty") is not None):
        raise Refusal("Name the skill for the next action, or clear its other fields.", "skill")
    table = outcome.finish(table.say(because("A twist", twist)), action, "failure")
    if not follows:
        return table
    return terms.call(table, action.sequel(table, terms.read(table, values)), values)
