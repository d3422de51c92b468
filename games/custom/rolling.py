"""Rolling a test's dice, once all that could refuse has been asked."""

from __future__ import annotations

from games.core import Dice
from games.custom import boxes, telling, working
from games.custom.state import Custom
from games.custom.trial import Throw, Trial
from games.custom.working import Worked
from games.results import Role


def roll(table: Custom, test: Trial, worked: Worked, dice: Dice) -> Custom:
    filled, name = worked.filled, table.name(test.who)
    secret = test.secret if worked.sealed else None
    spent = []
    for track, count in worked.spends:
        table, receipt = boxes.move(table, test.who, track, count, spent=True)
        spent.append(receipt)
    rolled = None
    if filled.notation:
        label = f"{name}: {test.terms.roll.name}"
        rolled = dice.roll(filled.notation, label=label, working=worked.working, secret=secret)
    else:
        about = [test.who, *working.helping(table, test)]
        table = table.say(
            f"{name} rolls {working.in_full(worked)}", secret, about=about, role=Role.STEP
        )
    throw = Throw(
        rolled=rolled,
        total=rolled.result["total"] if rolled else filled.flat,
        target=filled.target,
        under=filled.under,
        hidden=test.terms.hidden,
        sealed=worked.sealed,
        aids=worked.aids,
        open_aids=() if test.npc else worked.open_aids,
        spent=tuple(spent),
    )
    test = test.but(terms=test.terms.but(unnamed=test.is_unnamed(table.settings)), throw=throw)
    test = test.but(done=not test.needs_ruling)
    return telling.say_verdict(table.with_procedure(test), test)
