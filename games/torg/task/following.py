"""Moving the track as its actions are judged, turned or voided, and as rounds go by."""

from games.torg.action.attempt import Attempt
from games.torg.drama.initiative import LETTERS
from games.torg.table import Torg
from games.torg.task import standing, track
from games.torg.task.record import Side, Task, Try, Unfaced
from games.torg.task.track import Position


def follow(table: Torg, action: Attempt) -> Torg:
    """Keep the mark of a step's action in step with it."""
    for task in table.party.tasks.values():
        for place, mark in enumerate(task.marks):
            if isinstance(mark, Try) and mark.action == action.id:
                new = _as_it_stands(mark, action)
                return table if new == mark else _change(table, task, place, new)
    return table


def _as_it_stands(mark: Try, action: Attempt) -> Try:
    if action.outcome == "retried":  # the second try takes the first one's place in the order
        return mark.but(action=action.retry, state="open", margin=0)
    if action.outcome in ("cancelled", "defence"):
        return mark.but(state="cancelled", margin=0)
    if action.outcome == "foiled":
        return mark.but(state="foiled", margin=0)
    if action.judged:
        return mark.but(state="judged", margin=action.margin or 0)
    if action.rolls and action.step == "ruling":  # a card or a ruling has it judged again at once
        return mark
    return mark.but(state="open", margin=0)


def _change(table: Torg, old: Task, place: int, mark: Try) -> Torg:
    task = old.but(marks=(*old.marks[:place], mark, *old.marks[place + 1 :]))
    after = standing.save(table, task)
    was, now = track.of(old), track.of(task)
    earlier = old.marks[place]
    latest = not any(each.side == mark.side for each in old.marks[place + 1 :])
    if isinstance(earlier, Try) and earlier.state == "open" and latest:
        # The action's own line tells of a step that it clears.
        if mark.dilemma:
            after = _tell_bite(after, was.positions[mark.side], now.positions[mark.side])
    elif standing.summary(table, old) != standing.summary(after, task):
        text = f"The track is worked out again. {standing.summary(after, task)}"
        after = after.say(text, about=standing.runners(*task.lanes))
    for each in task.marks:
        if isinstance(each, Try) and each.action in now.turned.keys() - was.turned.keys():
            verdict = "a success" if now.turned[each.action] else "a failure"
            after = after.say(
                f"With the complications as they now stand, the roll {purpose(each)} "
                f"counts as {verdict}."
            )
    return tell_ending(table, after, task.number)


def purpose(mark: Try) -> str:
    return f"against the {mark.dilemma}" if mark.dilemma else f"for step {LETTERS[mark.step]}"


def _tell_bite(table: Torg, was: Position, now: Position, opening: str = "") -> Torg:
    name, plural = standing.subject(table, now.lane)
    s = "" if plural else "s"
    if now.cleared < was.cleared:
        text = f"{name} suffer{s} a setback, and fall{s} back to step {LETTERS[now.cleared]}."
    elif now.complications > was.complications:
        text = f"{name} suffer{s} a complication: each step from here is 1 harder."
    elif now.stuck and not was.stuck:
        text = f"{name} meet{s} a critical problem, and must use a new skill or start again."
    else:
        return table
    return table.say(opening + text, about=standing.runners(now.lane))


def tell_ending(before: Torg, table: Torg, number: int) -> Torg:
    old, task = before.party.tasks[number], table.party.tasks[number]
    was, now = standing.ending(before, old), standing.ending(table, task)
    if was == now:
        return table
    what = "The chase" if task.chase else "The task"
    if not now:
        return table.say(f"{what} is not over after all.")
    return table.say(f"{what} is over. {now}.", about=standing.named(task))


def dilemma_due(table: Torg, task: Task) -> list[Side]:
    """The sides that this round's dilemma can harm, and that have yet to face it."""
    current, now = table.party.round, track.of(task)
    if current is None or now.winner or standing.out_of_time(table, task):
        return []
    dilemma = current.initiative.dilemma
    return [
        side
        for side, position in now.positions.items()
        if position.threatened_by(dilemma)
        and not track.faced(task, side, table.party.beat, dilemma)
        and not standing.too_late(table, task, side)
    ]


def close_round(table: Torg) -> Torg:
    """A dilemma that a side has not faced bites, or nobody would ever roll against one."""
    task, current = standing.current(table), table.party.round
    if task is None or current is None:
        return table
    dilemma, beat = current.initiative.dilemma, table.party.beat
    was, due = track.of(task).positions, dilemma_due(table, task)
    # A side that faced it is marked too, in case that action is cancelled later.
    sides = [side for side in was if side in due or track.faced(task, side, beat, dilemma)]
    if not (dilemma and sides):
        return table
    task = task.marked(*(Unfaced(side=side, beat=beat, dilemma=dilemma) for side in sides))
    table, now = standing.save(table, task), track.of(task).positions
    for side in due:
        table = _tell_bite(table, was[side], now[side], "The dilemma was not faced. ")
    return table


def time_moved(before: Torg, table: Torg) -> Torg:
    """Say so if the limit, or the end of the rounds, has ended the task."""
    task = standing.current(before) if before.party.round else None
    return tell_ending(before, table, task.number) if task else table
