"""What the GM can do to a task: start it, flip again, change its track and end it."""

from collections.abc import Iterator
from functools import partial

from games.core import Dice, Offer
from games.fields import Choice, Field, Group, Later, Layout, Number, Option, Values
from games.refusal import Refusal
from games.results import Role
from games.torg import rounds
from games.torg.drama import deck
from games.torg.drama.initiative import LETTERS
from games.torg.table import GM_ONLY, Torg, meet
from games.torg.task import following, forms, standing, starting, steps, track
from games.torg.task.record import Lane, Override, Task
from games.torg.task.track import Position
from games.words import count

MOST_COMPLICATIONS = 99


def offers(table: Torg) -> Iterator[Offer]:
    task, shown = standing.current(table), standing.shown(table)
    if task is None:
        yield starting.offer(table)
    else:
        moves = list(steps.offers(table))
        if moves and all(move.blocked for move in moves):
            yield from _flip_offers(table, task)
        yield rounds.status_offer(
            "end_task",
            "End the chase" if task.chase else "End the task",
            partial(_end, table, task),
            hint="The rounds go on.",
            prose="How does it end?",
            rare=True,
        )
    if shown and not shown.called_off and standing.round_of(table, shown):
        yield rounds.status_offer(
            "track",
            "Change the track",
            partial(_change, table, shown),
            fields=Later(partial(_form, table, shown)),
            rare=True,
        )


def _flip_offers(table: Torg, task: Task) -> Iterator[Offer]:
    """For a card of which nobody can make any use."""
    current, positions = table.party.round, track.of(task).positions.values()
    free = (who for at in positions if not at.trying for who in steps.runners_of(table, at.lane))
    if track.tries(task, table.party.beat) or all(steps.unable(table, who) for who in free):
        return
    if current and table.settings.drama_deck and deck.can_draw(table.shared):
        yield rounds.status_offer(
            "flip",
            "Flip again",
            lambda values, dice: rounds.flip(table, current, dice, again=False),
            hint="Nobody can try a step. A new card replaces this one, and no time passes. "
            + deck.NO_UNDO,
            primary=True,
            rolls=True,
        )


def _end(table: Torg, task: Task, values: Values, dice: Dice) -> Torg:
    ended = standing.save(table, task.but(called_off=True))
    return following.tell_ending(table, ended, task.number)


def _form(table: Torg, task: Task) -> Layout:
    known = forms.skills(table)
    groups: list[Field | Group] = []
    places = [Option(str(n), f"Step {LETTERS[n]}") for n in range(task.length)]
    places.append(Option(str(task.length), "Finished"))
    for side, at in track.of(task).positions.items():
        name = standing.subject(table, at.lane)[0]
        where: list[Field] = [
            Choice(f"{side}_at", f"{name}: next step", options=places, initial=str(at.cleared)),
            Number(
                f"{side}_complications",
                f"{name}: complications",
                high=MOST_COMPLICATIONS,
                initial=at.complications,
            ),
        ]
        rows = [forms.step_row(known, side, n, at.step(n), needed=True) for n in range(task.length)]
        runner = forms.runner_field(table, side, now=at.lane.runner, optional=False)
        groups += [
            *where,
            Group(f"{name}: runner and steps", [runner, *rows], folded=True),
        ]
    return [*groups, forms.limit_field(task.limit), forms.hidden_field(initial=task.hidden)]


def _read_lane(table: Torg, at: Position, values: Values) -> tuple[Lane, Override]:
    side, places = at.lane.side, range(len(at.lane.steps))
    given = [forms.read_step(table, values, side, n, at.step(n)) for n in places]
    renamed = any(given[n].skill != at.step(n).skill for n in places)
    if not renamed:  # a skill that a runner chose stays theirs, and falls with a void
        given = [at.lane.steps[n].but(difficulty=given[n].difficulty) for n in places]
    cleared, complications = values.number(f"{side}_at"), values.number(f"{side}_complications")
    mark = Override(
        side=side,
        cleared=None if cleared == at.cleared else cleared,
        complications=None if complications == at.complications else complications,
        skills=renamed,
    )
    return at.lane.but(runner=values.maybe_number(side), steps=tuple(given)), mark


def _change(table: Torg, old: Task, values: Values, dice: Dice) -> Torg:
    read = [_read_lane(table, at, values) for at in track.of(old).positions.values()]
    task = old.but(
        lanes=tuple(lane for lane, _ in read),
        limit=values.maybe_number("limit"),
        hidden=values.flag("hidden"),
    ).marked(*(mark for _, mark in read if mark != Override(side=mark.side)))
    if task == old:
        raise Refusal("Nothing was changed.")
    if sum(at.finished for at in track.of(task).positions.values()) > 1:
        raise Refusal("Only one side can have finished.", "villains_at")
    runners = standing.runners(*task.lanes)
    after = standing.save(meet(table, *runners), task)
    text = f"The GM changes the track. {standing.summary(after, task)}"
    if task.limit != old.limit:
        text += f" Limit: {count(task.limit, 'round') if task.limit else 'none'}."
    if task.hidden != old.hidden:
        text += f" The difficulties are now {'hidden' if task.hidden else 'shown'}."
    after = after.say(text + _new_steps(old, task, numbers=not task.hidden), about=runners)
    if task.hidden and (whole := _new_steps(old, task, numbers=True)):
        after = after.say(whole.strip(), GM_ONLY, role=Role.STEP)
    return following.tell_ending(table, after, task.number)


def _new_steps(old: Task, task: Task, *, numbers: bool) -> str:
    text, was = "", track.of(old).positions
    for side, at in track.of(task).positions.items():
        for place in range(task.length):
            if (step := at.step(place)) != was[side].step(place):
                number = step.difficulty if numbers else "(difficulty hidden)"
                text += f" The {side}’ step {LETTERS[place]}: {step.skill} {number}."
    return text
