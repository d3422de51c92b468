"""Which task is on the table, whether it is over, and the words for where it stands."""

from games.torg.drama.initiative import DILEMMAS, LETTERS
from games.torg.table import Torg, change_party
from games.torg.task import track
from games.torg.task.record import Lane, Side, Task
from games.torg.task.track import Position
from games.words import count, listed

KEPT = 5  # the latest tasks, whose tracks a void can still put back


def save(table: Torg, task: Task) -> Torg:
    tasks = {**table.party.tasks, task.number: task}
    return change_party(table, tasks={number: tasks[number] for number in sorted(tasks)[-KEPT:]})


def in_scene(table: Torg) -> list[Task]:
    """The newest first. One from a private thread is nothing to those who missed it."""
    return [
        task
        for _, task in sorted(table.party.tasks.items(), reverse=True)
        if task.scene == table.party.scene
        and (table.private or not task.private)
        and not any(table.characters[who].present for who in task.missed if who in table.characters)
    ]


def current(table: Torg) -> Task | None:
    return next((task for task in in_scene(table) if not ending(table, task)), None)


def shown(table: Torg) -> Task | None:
    """A task that is over stays on the table until the scene ends or another begins."""
    return current(table) or next(iter(in_scene(table)), None)


def latest(table: Torg) -> Task | None:
    """The scene's newest, in whichever thread it began. Only for the GM."""
    task = table.party.tasks.get(max(table.party.tasks, default=0))
    return task if task and task.scene == table.party.scene else None


def round_of(table: Torg, task: Task) -> int | None:
    """Counted from its own first round. None once the rounds in which it began have ended."""
    party = table.party
    running = party.round and party.beat - party.round.number < task.began <= party.beat
    return party.beat - task.began + 1 if running else None


def counted_round(table: Torg, task: Task) -> int | None:
    """For the limit, which runs from the first round in which the heroes, if any, could act."""
    number = round_of(table, task)
    return number and number - (task.lanes[0].side in task.late)


def too_late(table: Torg, task: Task, side: Side) -> bool:
    return side in task.late and table.party.beat == task.began


def out_of_time(table: Torg, task: Task) -> bool:
    number = counted_round(table, task)
    return number is None or (task.limit is not None and number > task.limit)


def ending(table: Torg, task: Task) -> str:
    """How it ended, if it has. Whom this names is in `named`."""
    now = track.of(task)
    if now.winner and now.decided:
        name, plural = subject(table, now.positions[now.winner].lane)
        return f"{name} {('win' if task.chase else 'succeed') + ('' if plural else 's')}"
    if task.called_off:
        return "The GM called it off"
    if round_of(table, task) is None:
        return "It ended with the rounds"
    trying = any(position.trying for position in now.positions.values())
    return "Time has run out" if out_of_time(table, task) and not trying else ""


def named(task: Task) -> list[int]:
    now = track.of(task)
    return runners(now.positions[now.winner].lane) if now.winner and now.decided else []


def runners(*lanes: Lane) -> list[int]:
    return [lane.runner for lane in lanes if lane.runner is not None]


def subject(table: Torg, lane: Lane) -> tuple[str, bool]:
    """Who runs, to begin a sentence, and whether that is plural."""
    return ("The heroes", True) if lane.runner is None else (table.name(lane.runner), False)


def where(position: Position) -> str:
    if position.finished:
        return "finished"
    notes = [f"on step {LETTERS[position.cleared]}"]
    if position.complications:
        notes.append(count(position.complications, "complication"))
    if position.stuck:
        notes.append("a critical problem")
    return ", ".join(notes)


def summary(table: Torg, task: Task) -> str:
    """Names every runner."""
    positions = track.of(task).positions.values()
    return " ".join(f"{subject(table, at.lane)[0]}: {where(at)}." for at in positions)


def card_words(table: Torg, task: Task) -> str:
    """What this round's card means for the task."""
    if not table.party.round:
        return ""
    line = table.party.round.initiative
    if line.dilemma:
        return f"Dilemma: {line.dilemma} ({DILEMMAS[line.dilemma]})."
    letters = [letter for letter in LETTERS[: task.length] if letter in line.steps]
    if not letters:
        return "No step can be tried."
    return f"Step{'s' if len(letters) > 1 else ''} {listed(letters)} can be tried."
