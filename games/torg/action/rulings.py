"""What the GM can do to an open action."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from games.core import Dice, Offer
from games.fields import Group, Layout, Text, Values, prefilled, read
from games.refusal import Refusal
from games.results import Role
from games.torg.action import outcome, terms, voiding
from games.torg.action.attempt import Attempt
from games.torg.action.rolling import cannot_roll, record, roll
from games.torg.possibilities import refund
from games.torg.table import Torg, is_npc
from games.words import because, signed

_TWIST = Text("twist", "The twist, in a line", limit=500)


def offers(table: Torg, action: Attempt, *, stuck: bool) -> Iterator[Offer]:
    """`stuck` says that no character is able to take the action further."""
    if action.step in ("difficulty", "ruling"):
        yield _rule_offer(table, action)
    elif action.step == "defence":
        yield Offer(
            "judge",
            "Judge it now",
            lambda values, dice: outcome.judge(table, action),
            hint="Against the defence as it stands, without waiting for the rest.",
            waiting="judge an attack" if stuck else "",
            prose="What happens?",
            rare=True,
        )
    elif action.step == "failed":
        yield from _failure_offers(table, action)
    elif stuck:
        yield _cancel_offer(table, action, waiting="reassign or cancel an action")
        yield _amend_offer(table, action)
        return
    yield _amend_offer(table, action)
    yield _cancel_offer(table, action)


def _rule_offer(table: Torg, action: Attempt) -> Offer:
    proposed = action.terms
    needed = not proposed.defence
    hint = "Usually 10 to 12." if needed else "Left blank, it is the target’s defence."
    fields = terms.difficulty_fields(proposed, required=needed, hint=hint)
    if proposed.modifier or proposed.target is not None:
        fields.append(terms.modifier_field(proposed.modifier))
    if proposed.others:
        fields.append(terms.penalty_field(proposed.penalty))
    return Offer(
        "rule",
        "Set the difficulty" if needed else "Rule on it",
        partial(_rule, table, action),
        fields=fields,
        waiting="set the difficulty" if needed else "rule on an action",
        primary=True,
        prose="What happens?" if action.rolls else "What do they face?",
    )


def _amend_offer(table: Torg, action: Attempt) -> Offer:
    return Offer(
        "amend",
        "Amend" if action.rolls else "Amend or reassign",
        partial(_amend, table, action),
        fields=terms.form(
            table, action.terms, rolled=bool(action.rolls), inviting=action.step == "defend"
        ),
        rare=True,
    )


def _cancel_offer(table: Torg, action: Attempt, waiting: str = "") -> Offer:
    text = f"The GM cancels {action.title(table)}."
    voided = "Its dice are voided" if action.volley is None else "Any extra die is voided"
    return Offer(
        "cancel",
        "Cancel the action",
        lambda values, dice: voiding.cancel(table, action, text),
        hint=f"{voided}, and what was spent is given back. This cannot be undone."
        if action.rolls
        else "Whatever was spent is given back.",
        waiting=waiting,
        prose="Why, if you care to say",
        rare=True,
    )


def _failure_offers(table: Torg, action: Attempt) -> Iterator[Offer]:
    sequel = terms.form(table, terms.BLANK.but(who=action.actor), skill=False)
    yield Offer(
        "twist",
        "Call a twist",
        partial(_twist, table, action, sequel),
        fields=[_TWIST, Group("Call the next action", sequel, folded=True)],
        waiting="" if action.routine else "say what the failure brings",
        primary=not action.routine,
        rolls=table.has_npcs,
        prose="What goes wrong?",
    )
    yield Offer(
        "move_on",
        "Leave it a failure",
        lambda values, dice: let_fail(table, action),
        prose="What happens?",
    )


def let_fail(table: Torg, action: Attempt) -> Torg:
    return outcome.finish(table.say("The failure stands.", role=Role.STEP), action, "failure")


def _rule(table: Torg, action: Attempt, values: Values, dice: Dice) -> Torg:
    ruled = action.terms.but(
        difficulty=values.maybe_number("difficulty"), hidden=values.flag("hidden")
    )
    proposed = action.terms.modifier
    if "modifier" in values:
        ruled = ruled.but(modifier=values.number("modifier"))
    if ruled.others:
        ruled = ruled.but(penalty=terms.penalty(values, ruled))
    action = action.but(terms=ruled, step="ruling" if action.rolls else "roll", unruled=False)
    details = terms.details(table, action, gm=False)
    text = f"The GM sets the difficulty for {action.title(table)} ({details['Difficulty']})."
    if ruled.modifier != proposed:
        was = "" if action.hides_value(table) else f" (was {signed(proposed)})"
        text += f" Modifier: {details.get('Modifier', 'none')}{was}."
    if ruled.others:
        text += f" For several targets: {details['For several targets']}."
    return table.with_procedure(action).say(text, about=action.named, role=Role.STEP)


def _amend(table: Torg, action: Attempt, values: Values, dice: Dice) -> Torg:
    amended = action.but(terms=terms.read(table, values, action.terms))
    if not action.rolls:
        amended = amended.but(step="roll", invited=action.invited and action.step != "defend")
        amended = amended.but(passed=action.passed if amended.terms == action.terms else ())
        amended = terms.invited(amended, values)
    if amended == action:
        raise Refusal("Nothing was changed.")
    table = terms.announce_change(table, action, amended)
    if amended.terms.who != action.terms.who:
        table, amended = refund(table, action.id, action.spends), amended.but(spends=())
    if action.step == "failed" and amended.margin != action.margin:
        amended = amended.but(step="ruling")
    return record(table, amended.but(unruled=False))


def _touched(layout: Layout, values: Values) -> bool:
    shown = read(layout, prefilled(layout)).values
    return any(values.values[name] != shown[name] for name in shown)


def _twist(table: Torg, action: Attempt, sequel: Layout, values: Values, dice: Dice) -> Torg:
    aimed = bool(values.text("target") or values.many("others"))
    skill = terms.skill_meant(table, values, values.maybe_number("who"), aimed=aimed)
    twist, follows = values.text("twist"), bool(skill)
    if not (twist or follows or values.narrated):
        raise Refusal("Say what the twist is.", "twist")
    if not follows and _touched(sequel, values):
        raise Refusal("Name the skill for the next action, or clear its other fields.", "skill")
    table = outcome.finish(table.say(because("A twist", twist)), action, "failure")
    if not follows:
        return table
    values = replace(values, values={**values.values, "skill": skill})
    called = action.sequel(table, terms.read(table, values).but(stepwise=values.stepwise))
    table, who = terms.call(table, called, values), called.terms.who
    if who is None or not is_npc(table, who) or values.flag("invite") or values.stepwise:
        return table
    unable = cannot_roll(table, who, defending=called.terms.defending)
    return table if unable else roll(table, called, dice)
