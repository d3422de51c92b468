"""An action as one line of the story."""

from games.core import Onlooker
from games.results import Mood, Result, mood_of, waiting_for
from games.torg.action.attempt import Attempt, Spend
from games.torg.blow import Blow
from games.torg.chart import success_level
from games.torg.skills import ATTACKS
from games.torg.table import Torg, is_npc
from games.words import listed

_UNJUDGED = {"cancelled": "", "foiled": "foiled", "retried": "fails; a second chance"}


def of_action(table: Torg, action: Attempt, onlooker: Onlooker) -> Result:
    terms = action.terms
    tried = action.described(table)
    if terms.skill in ATTACKS and terms.target is not None and not terms.defending:
        tried = f"{terms.skill} at {listed(map(table.name, terms.targets))}"
    if action.live and (onlooker.gm or not action.hides_value(table)):
        # "Trooper 1: 20" would read as one number.
        tried += f"{', total' if tried[-1].isdigit() else ':'} {action.total}"
    outcome, mood = _outcome(table, action, onlooker)
    return Result(
        tried[0].upper() + tried[1:],
        outcome,
        mood,
        who=terms.who,
        dice=tuple((rolled.entry, rolled.index) for rolled in action.rolls[-1:]),
        entries=tuple(rolled.entry for rolled in action.rolls),
        aids=tuple(dict.fromkeys(map(_aid, action.spends))),
    )


def _aid(spend: Spend) -> str:
    if spend.use == "counter":
        return "a counter"
    return spend.card.name if spend.card else "a possibility"


def _awaited(table: Torg, action: Attempt) -> str:
    if action.step in ("difficulty", "ruling"):
        return "the GM"
    if action.step in ("counter", "defence"):
        return f"a {action.step}"
    if action.step == "foil":
        return "a card"
    if action.step == "defend" and action.terms.others:
        return "the defences"
    who = action.terms.target if action.step == "defend" else action.terms.who
    if who is None:
        return "a volunteer"
    return "the GM" if is_npc(table, who) else table.name(who)


def _plight(table: Torg, action: Attempt) -> str:
    blow = table.procedures.get(action.blow or 0)
    return blow.plight if isinstance(blow, Blow) else ""


def _of_each(table: Torg, action: Attempt, *, attack: bool) -> str:
    beaten, missed = list[str](), list[str]()
    for each in action.per_target:
        name, plight = table.name(each.named[-1]), _plight(table, each)
        (missed if (each.margin or 0) < 0 else beaten).append(name + (plight and f" ({plight})"))
    good, bad = ("hits", "misses") if attack else ("succeeds against", "fails against")
    return f"{good} {listed(beaten)}" + (f"; {bad} {listed(missed)}" if missed else "")


def _outcome(table: Torg, action: Attempt, onlooker: Onlooker) -> tuple[str, Mood]:
    if action.outcome in _UNJUDGED:
        return _UNJUDGED[action.outcome], Mood.EVEN
    if action.outcome == "defence":
        return "on guard", Mood.EVEN
    if not action.judged:
        return waiting_for([_awaited(table, action)]), Mood.OPEN
    passed = action.outcome == "success"
    margin = action.margin if onlooker.gm or not action.hides_margin(table) else None
    attack = action.terms.skill in ATTACKS and action.terms.target is not None
    if not passed:
        words = "misses" if attack else "fails"
        words += f" by {-margin}" if margin and margin < 0 else ""
    elif action.terms.others:
        words = _of_each(table, action, attack=attack)
    elif attack:
        words = f"hits; {plight}" if (plight := _plight(table, action)) else "hits"
    else:
        words = "succeeds" if margin is None or margin < 0 else f"{success_level(margin)} success"
    return words, mood_of(passed=passed, npc=is_npc(table, action.terms.who))
