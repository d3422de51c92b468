"""An action's card, holding only what its onlooker may know."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from games.core import Onlooker, Rolled
from games.dice import torg_bonus
from games.torg.action import outcome, rolling, terms
from games.torg.action.attempt import Attempt, Spend
from games.torg.chart import Column, around, success_level
from games.torg.table import Torg
from games.words import signed

_USES = {
    "die": "for another die",
    "counter": "to counter",
    "boost": "for +3",
    "damage": "for +3 damage",
    "foil": "to cancel it",
    "retry": "for this roll",
}


@dataclass(frozen=True, slots=True)
class ActionCard:
    stakes: str
    details: dict[str, str]
    spends: Sequence[str]
    value: str
    hidden: str  # tells the GM what the players do not see
    standing: str  # how the total compares with the difficulty
    passing: bool = False
    rolled: Rolled | None = None
    die_total: int | None = None
    chart: Sequence[Column] = ()
    bonus: str = ""
    total: int | None = None


def card(table: Torg, action: Attempt, onlooker: Onlooker) -> ActionCard:
    sees_value = onlooker.gm or not action.hides_value(table)
    sees_difficulty = onlooker.gm or not action.hides_difficulty(table)
    if not action.footing and action.terms.who is not None:
        action = rolling.footed(table, action)
    shown = ActionCard(
        stakes=action.terms.stakes,
        details=_details(table, action, gm=onlooker.gm),
        spends=[_spend(table, spend) for spend in action.spends],
        value=rolling.working(action, cards=True) if action.footing and sees_value else "",
        hidden=_hidden(table, action) if onlooker.gm else "",
        standing="fails" if action.step == "failed" else "",
    )
    if not action.rolls or (action.stance.sealed and not onlooker.gm):
        return shown
    margin = None if action.unruled else action.margin
    if margin is not None and sees_value and sees_difficulty and not action.terms.defending:
        standing = f"enough ({success_level(margin)})" if margin >= 0 else f"{-margin} short"
        if action.terms.others and margin >= 0:
            beaten = sum((each.margin or 0) >= 0 for each in action.per_target)
            standing = f"enough for {beaten} of {len(action.terms.targets)}"
        standing = outcome.verdict(margin) if action.step == "failed" else standing
        shown = replace(shown, standing=standing, passing=margin >= 0)
    floored = action.bonus > torg_bonus(action.die)
    return replace(
        shown,
        rolled=action.rolls[-1],
        die_total=action.die,
        chart=around(action.die),
        bonus=signed(action.bonus) + (" (the least for an active defence)" if floored else ""),
        total=action.total if sees_value else None,
    )


def _details(table: Torg, action: Attempt, *, gm: bool) -> dict[str, str]:
    details = terms.details(table, action, gm=gm)
    details.pop("Stakes", None)
    if action.terms.difficulty is None and action.difficulty is not None:
        found = []
        for each in action.per_target:
            how = "active" if each.stance.actively_defended else "passive"
            number = each.difficulty if gm or not each.hides_difficulty(table) else "hidden"
            whose = f"{table.name(each.named[-1])}: " if action.terms.others else ""
            found.append(f"{whose}{number} ({how} {action.terms.defence})")
        details["Difficulty"] = "; ".join(found)
    for flag, effect in terms.FORTUNES.items():
        if action.footing and flag in action.footing.flags:
            details[flag.title()] = effect
    return details


def _hidden(table: Torg, action: Attempt) -> str:
    secrets = {
        "value": action.hides_value(table),
        "difficulty": action.hides_difficulty(table) and action.difficulty is not None,
    }
    names = " or ".join(name for name, secret in secrets.items() if secret)
    return names and f"The players do not see the {names}."


def _spend(table: Torg, spend: Spend) -> str:
    what = f"played {spend.card.name}" if spend.card else "spent a possibility"
    fate = " (countered)" if spend.countered else ""
    return f"{table.name(spend.who)} {what} {_USES[spend.use]}{fate}"
