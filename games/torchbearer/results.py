"""A test, or one side's roll in a conflict, as one line of the story."""

from collections.abc import Iterator

from games.core import Onlooker
from games.results import Mood, Result, mood_of, waiting_for
from games.torchbearer import rolling
from games.torchbearer.bout import Side
from games.torchbearer.conflict.actions import Action
from games.torchbearer.conflict.struggle import Position, Step, Struggle
from games.torchbearer.conflict.team import FOES, PARTY
from games.torchbearer.outcome import Outcome
from games.torchbearer.state import Table
from games.torchbearer.trial import Trial
from games.words import count


def _result(side: Side, tried: str, outcome: str, mood: Mood) -> Result:
    attempt = side.attempt
    rolls = (attempt.latest, attempt.gift, *attempt.tiebreakers[-1:])
    aids = [f"help from {name}" for name in side.lenders]
    aids += [attempt.terms.weapon] if attempt.terms.weapon and attempt.pool else []
    aids += [attempt.trait] if attempt.trait else []
    aids += [count(len(attempt.spends), "re-roll")] if attempt.spends else []
    return Result(
        tried,
        outcome,
        mood,
        who=attempt.who,
        dice=tuple((rolled.entry, rolled.index) for rolled in rolls if rolled),
        entries=tuple(attempt.entries),
        aids=() if side.npc else tuple(aids),
    )


def _awaited(side: Side) -> str:
    """Whom an undecided side waits for: itself if it has a move, and otherwise the other."""
    bout = side.bout
    if side.attempt.ob is None and not bout.versus:
        return waiting_for(["the GM"])
    if bout.tied:
        return "tied so far"
    due = [
        each
        for each in side.owner.sides(side.table)
        if not each.attempt.rolled or bout.owes_gift(each.index) or bout.may_spend(each.index)
    ]
    if not due and side.attempt.terms.guessing:
        return waiting_for(["the GM"])
    due = [each for each in due if each.attempt.rolled or not each.attempt.terms.unattended] or due
    mover = next((each for each in due if each.index == side.index), due[0] if due else side)
    if mover.attempt.who is None:
        return waiting_for(["a volunteer"])
    return waiting_for(["the GM" if mover.npc else mover.name])


def _verdict(side: Side, outcome: Outcome, *, margin: bool) -> str:
    if outcome.tied:
        return "ties"
    words = ("loses", "wins") if side.bout.versus else ("fails", "passes")
    by = f" by {abs(outcome.margin)}" if margin and outcome.margin else ""
    return words[outcome.passed] + by


def _mood(side: Side, outcome: Outcome) -> Mood:
    return Mood.EVEN if outcome.tied else mood_of(passed=outcome.passed, npc=side.npc)


def _price(test: Trial, side: Side) -> str:
    """What the GM made of a failure. A twist leaves no condition on the ruling's receipt."""
    failed = test.failed(side.table)
    if test.ruled is None or failed is None or failed.index != side.index:
        return ""
    return "; a condition" if any(each.gained for each in test.ruled.changes) else "; a twist"


def of_test(table: Table, test: Trial, onlooker: Onlooker) -> Iterator[Result]:
    for side in test.sides(table):
        attempt, outcome = side.attempt, test.bout.outcome(side.index)
        knows_ob = onlooker.gm or not attempt.terms.hidden
        tried = attempt.terms.skill
        tried = f"{attempt.spell} ({tried})" if attempt.spell else tried
        if side.opponent:
            tried += f" against {side.opponent.name}"
        elif attempt.ob is not None:
            tried += f", Ob {attempt.ob}" if knows_ob else ", hidden Ob"
            tried += " (hidden)" if knows_ob and attempt.terms.hidden else ""
        if test.judged and outcome:
            verdict = _verdict(side, outcome, margin=knows_ob) + _price(test, side)
            yield _result(side, tried, verdict, _mood(side, outcome))
        elif test.done:  # called off, as a line of its own says
            yield _result(side, tried, "", Mood.EVEN)
        else:
            yield _result(side, tried, _awaited(side), Mood.OPEN)


def _scripted(conflict: Struggle, side: Side) -> Action:
    return conflict.teams[conflict.team_of(side.who.id)].script[conflict.position.action].action


def _is_disposition(conflict: Struggle) -> bool:
    return not all(team.script and team.start for team in conflict.teams)


def _tried(conflict: Struggle, side: Side, *, paired: bool = False) -> str:
    if _is_disposition(conflict):
        return "Disposition"
    mine = _scripted(conflict, side)
    if len(conflict.bout.attempts) > 1 and not paired:
        return str(mine)
    theirs = conflict.teams[1 - conflict.team_of(side.who.id)].script[conflict.position.action]
    return f"{mine} against {theirs.action}"


def _achieved(
    conflict: Struggle, side: Side, outcome: Outcome, after: Position, onlooker: Onlooker
) -> str:
    index = conflict.team_of(side.who.id)
    if _is_disposition(conflict):
        return f"starts at {after.teams[index].start}"
    if outcome.margin <= 0:
        return "ties" if outcome.tied else "no effect"
    action, team = _scripted(conflict, side), conflict.teams[index]
    if action is Action.MANEUVER:
        return f"{outcome.margin} to spend"
    target = after.teams[index if action is Action.DEFEND else 1 - index]
    known = onlooker.gm or not target.hidden
    if action is Action.DEFEND:
        regained = min(outcome.margin, team.start - team.disposition)
        reached = f", to {target.disposition}" if known else ""
        return f"regains {regained}{reached}" if regained else "holds"
    left = f", leaving {target.disposition}" if known or target.beaten else ""
    return f"{outcome.margin} damage{left}"


def _awaited_in(conflict: Struggle, side: Side) -> str:
    """The opponents' dice may be left to the party, and then the GM is not awaited."""
    table, sides = side.table, conflict.sides(side.table)
    if _is_disposition(conflict) or not rolling.unattended(table, conflict):
        return _awaited(side)
    unrolled = [each.name for each in sides if not (each.npc or each.attempt.rolled)]
    facing = conflict.teams[PARTY].script[conflict.position.action].actor
    return waiting_for(unrolled or [table.name(facing)])


def _between_rolls(table: Table, conflict: Struggle) -> str:
    """Whom a conflict waits for while it has no dice on the table."""
    position, party = conflict.position, conflict.teams[PARTY]
    if position.step is Step.SCRIPT:
        # Any of the party can script, and the first who is not away is asked to.
        here = sorted(party.able(table), key=lambda member: table.characters[member].away)
        names = [] if party.script else [table.name(member) for member in here[:1]]
        names += [] if conflict.teams[FOES].script and names else ["the GM"]
        return f"{waiting_for(names)} to script"
    if position.step is Step.MANEUVER:
        names = [table.name(party.script[position.action].actor)] if position.margins[PARTY] else []
        names += [] if names and not position.margins[FOES] else ["the GM"]
        return f"{waiting_for(names)} to maneuver"
    return "waiting for the GM to settle the compromise" if position.step is Step.COMPROMISE else ""


def of_conflict(table: Table, conflict: Struggle, onlooker: Onlooker) -> Iterator[Result]:
    later = [*(played.position for played in conflict.past[1:]), conflict.position]
    for played, after in zip(conflict.past, later, strict=False):
        then = conflict.but(position=played.position, bout=played.bout)
        for side, outcome in zip(then.sides(table), played.bout.outcomes, strict=True):
            telling = outcome.margin > 0 and not _is_disposition(then)
            mood = _mood(side, outcome) if telling else Mood.EVEN
            achieved = _achieved(then, side, outcome, after, onlooker)
            yield _result(side, _tried(then, side), achieved, mood)
    waiting = _between_rolls(table, conflict)
    for side in conflict.sides(table):
        if conflict.done or waiting:
            outcome_words = "cut short" if side.attempt.rolled else ""
            yield _result(side, _tried(conflict, side), outcome_words, Mood.EVEN)
        else:
            tried = _tried(conflict, side, paired=not side.attempt.rolled)
            yield _result(side, tried, _awaited_in(conflict, side), Mood.OPEN)
    if waiting and not conflict.done:
        yield Result(f"Exchange {conflict.position.exchange}", waiting)
