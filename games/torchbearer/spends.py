"""After the roll: wises, re-rolled 6s, or standing."""

from collections.abc import Iterator

from games.core import Dice, Offer, Preview
from games.fields import Choice, Option, Values
from games.results import Role
from games.torchbearer.attempt import Attempt, Spend, hits
from games.torchbearer.bout import Side
from games.torchbearer.conditions import Condition
from games.torchbearer.receipts import receipt
from games.torchbearer.rolling import odds
from games.torchbearer.state import NEVER_SPEND, Table, cannot_act

ONE_WYRM, ALL_WYRMS, SIXES = "deeper", "ofcourse", "reroll6"
STEPS = {ONE_WYRM: "one wyrm", ALL_WYRMS: "all wyrms", SIXES: "6s"}  # in the order allowed


def _taken(attempt: Attempt) -> list[str]:
    return [spend.step for spend in attempt.spends]


def _price(attempt: Attempt, step: str) -> tuple[int, int]:
    """In fate and persona."""
    if step == ALL_WYRMS:
        return 0, 1
    return int(step == ONE_WYRM or not attempt.terms.free_sixes), 0


def _forbidden(side: Side, step: str) -> str:
    attempt, sheet, taken = side.attempt, side.who.sheet, _taken(side.attempt)
    order = list(STEPS)
    if step in taken:
        return "That can be done once on a roll."
    if taken and order.index(taken[-1]) > order.index(step):
        return "Re-rolls go in order: one wyrm, all wyrms, then 6s."
    if step == SIXES:
        if not attempt.latest or 6 not in attempt.latest.faces:
            return "There is no 6 to re-roll."
    elif not sheet.wises:
        return f"{side.name} has no wise."
    elif sheet.has(Condition.ANGRY):
        return f"{side.name} is Angry, and cannot use a wise."
    elif attempt.locked.dice - hits(attempt.rolled) <= len(taken):
        return "There is no wyrm left to re-roll."
    fate, persona = _price(attempt, step)
    if fate > sheet.fate or persona > sheet.persona:
        return f"{side.name} has no {'fate' if fate else 'persona'}."
    return ""


def worth_asking(side: Side) -> bool:
    """Whether to wait for this side. The answer never depends on a hidden Ob."""
    attempt, who = side.attempt, side.who
    legal = [step for step in STEPS if not _forbidden(side, step)]
    if not legal or who.away or cannot_act(who) or attempt.override is not None:
        return False
    if SIXES in legal and attempt.terms.free_sixes:
        return True
    if attempt.picks.press:
        return True
    if NEVER_SPEND in who.orders:
        return False
    if attempt.terms.hidden or attempt.terms.in_conflict:
        return True
    outcome = side.bout.outcome(side.index)
    return outcome is None or not outcome.passed


def offers(side: Side) -> Iterator[Offer]:
    if side.bout.may_spend(side.index):
        yield from (_spend(side, step) for step in STEPS)
        yield _stand(side, waits=side.bout.outcome(side.index) is not None)
    elif side.attempt.rolled and not (side.attempt.stood or side.npc):
        yield _stand(side, waits=False)


def _stand(side: Side, *, waits: bool) -> Offer:
    def run(*_: object) -> Table:
        table = side.table.say(f"{side.name} keeps the roll.", about=[side.who.id], role=Role.STEP)
        return side.but(table, stood=True).table

    return Offer(
        "stand",
        "Keep the roll" if waits else "Keep the roll now, and spend nothing",
        run,
        by=side.who.id,
        waiting="spend, or keep the roll" if waits else "",
        primary=waits,
    )


def _spend(side: Side, step: str) -> Offer:
    attempt, sheet = side.attempt, side.who.sheet
    parent = attempt.latest
    assert parent is not None
    fate, persona = _price(attempt, step)
    price = "1 fate" if fate else "1 persona" if persona else "free"

    def run(values: Values, dice: Dice) -> Table:
        spent = sheet.spending(fate, persona)
        wise = f" with {values.text('wise')}" if "wise" in values else ""
        table = side.table.with_sheet(side.who.id, spent)
        table = table.say(
            f"{side.name} re-rolls {STEPS[step]}{wise} ({price}).",
            about=[side.who.id],
            role=Role.STEP,
        )
        rolled = dice.roll(
            f"{parent.notation} {step}",
            label=f"{side.name}: {attempt.terms.skill}, re-rolling {STEPS[step]}",
            continues=parent,
        )
        spend = Spend(step=step, rolled=rolled, paid=receipt(side.table, table))
        return side.but(table, spends=(*attempt.spends, spend)).table

    def preview(_: Values) -> Preview:
        steps = [*_taken(attempt), step]
        return Preview(odds=odds(attempt.locked, attempt.open_ob, steps, parent.faces))

    wises = [Option(wise, wise) for wise in sheet.wises]
    return Offer(
        step,
        f"Re-roll {STEPS[step]} ({price})",
        run,
        by=side.who.id,
        fields=() if step == SIXES else [Choice("wise", "With which wise", wises)],
        preview=preview,
        blocked=_forbidden(side, step),
        rolls=True,
        prose="" if step == SIXES else "What do you know that helps?",
    )
