"""Leaving town, which opens a Resources test for each character's bill."""

from dataclasses import replace

from games.core import Dice, Offer, Preview
from games.fields import Flag, Values
from games.refusal import Refusal
from games.results import Role
from games.torchbearer import lifestyle
from games.torchbearer.attempt import Attempt, Terms
from games.torchbearer.bout import Bout
from games.torchbearer.ordinary import OpenTest
from games.torchbearer.skills import RESOURCES
from games.torchbearer.state import Character, Table, living, survivors
from games.words import listed

_WAIVE = Flag("waive", "Waive the bills: nobody rolls")


def with_bills(table: Table, offer: Offer) -> Offer:
    """The change of phase, as it is when the party is in town.

    The party leaves at once, Fresh and all, since a condition for a failed test takes Fresh away.
    """

    def run(values: Values, dice: Dice) -> Table:
        waived = values.flag("waive")
        if not waived:
            _check_all_can_pay(table)
        after: Table = offer.run(values, dice)
        for who in table.company:
            after = lifestyle.with_bill(after, who.id, ()) if who.sheet.bill else after
        if waived:
            return after.say("The GM waives the bills.")
        for who in living(table):
            after = _open_test(after, who)
        return after

    def preview(values: Values) -> Preview:
        bills = [f"{who.name} at Ob {lifestyle.obstacle(who.sheet)}" for who in living(table)]
        if values.flag("waive") or not bills:
            return Preview(["Nobody pays."])
        _check_all_can_pay(table)
        return Preview([f"Each rolls Resources to pay the bill: {listed(bills)}."])

    return replace(offer, run=run, fields=[_WAIVE], preview=preview)


def _check_all_can_pay(table: Table) -> None:
    if absent := [who.name for who in survivors(table) if not who.present]:
        raise Refusal(
            f"{listed(absent)} cannot read this scene, and so could not pay. "
            "Leave town in a scene that the whole party reads, or waive the bills."
        )


def _open_test(table: Table, who: Character) -> Table:
    ob = lifestyle.obstacle(who.sheet)
    terms = Terms(skill=RESOURCES, ob=ob, free=True, allies=(), bill=True)
    bout = Bout(attempts=(Attempt(who=who.id, terms=terms),))
    table = table.with_procedure(
        OpenTest(id=table.next_id, bout=bout, stakes="Paying for the stay in town.")
    )
    lines = lifestyle.itemised(who.sheet)
    return table.say(
        f"{who.name}’s bill is Resources at Ob {ob}, with no help"
        + (f": {lines}." if lines else "."),
        about=[who.id],
        role=Role.STEP,
    )
