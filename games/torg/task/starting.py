"""The GM starts a task or a chase, and the rounds with it."""

from functools import partial

from games.core import Dice, Offer
from games.fields import Choice, Group, Later, Layout, Option, Text, Values
from games.refusal import Refusal
from games.torg import rounds, turns
from games.torg.drama.initiative import LETTERS
from games.torg.table import Torg, cannot_act, introduce, is_known, out_of_actions
from games.torg.task import forms, standing
from games.torg.task.record import Lane, Step, Task
from games.torg.task.steps import runners_of
from games.words import count

_PLACES = range(len(LETTERS))
_LENGTH = Choice(
    "length",
    "Steps",
    options=[Option(str(n + 1), f"A to {LETTERS[n]}" if n else "A alone") for n in _PLACES],
    initial=str(len(LETTERS)),
)


def offer(table: Torg) -> Offer:
    flips = table.settings.drama_deck and not table.party.round
    return rounds.status_offer(
        "task",
        "Start a task or chase",
        partial(_start, table),
        fields=Later(partial(_form, table)),
        hint="This starts rounds and flips a card, so it cannot be undone." if flips else "",
        rolls=flips,
        prose="What is at stake?",
    )


def _form(table: Torg) -> Layout:
    row = partial(forms.step_row, forms.skills(table))
    runners = [forms.runner_field(table, side, optional=True) for side in ("heroes", "villains")]
    opening = () if table.party.round else rounds.round_fields(table)
    return [
        Text("title", "What it is", limit=80),
        row("heroes", 0, needed=True),
        Group("", [_LENGTH, forms.limit_field()], layout="row"),
        Group("", runners, layout="row"),
        forms.hidden_field(),
        Group(
            "Steps that differ",
            [row("heroes", place) for place in _PLACES[1:]],
            folded=True,
            hint="What is left blank is as in the step before.",
        ),
        Group(
            "The other side’s own steps",
            [row("villains", place) for place in _PLACES],
            folded=True,
            hint="What is left blank is the same for both sides.",
        ),
        *([Group("The rounds", opening, folded=True)] if opening else ()),
    ]


def _lanes(table: Torg, values: Values) -> list[Lane]:
    length, chased = values.number("length"), values.text("villains") != forms.NOBODY
    for place in _PLACES:
        theirs = forms.answered(values, "villains", place)
        if theirs and not chased:
            raise Refusal("Choose who runs against the heroes, or clear their steps.", "villains")
        if place >= length and (name := forms.answered(values, "heroes", place) or theirs):
            text = f"With {count(length, 'step')} there is no step {LETTERS[place]}."
            raise Refusal(f"{text} Choose more steps, or clear it.", name)
    steps: list[Step] = []
    for place in range(length):
        steps.append(forms.read_step(table, values, "heroes", place, steps[-1] if steps else None))
    lanes = []
    if values.text("heroes") != forms.NOBODY:
        lanes.append(Lane(side="heroes", runner=values.maybe_number("heroes"), steps=tuple(steps)))
    if chased:
        own = (forms.read_step(table, values, "villains", *each) for each in enumerate(steps))
        lanes.append(Lane(side="villains", runner=values.number("villains"), steps=tuple(own)))
    if not lanes:
        raise Refusal("Choose who runs for at least one side.", "heroes")
    return lanes


def _can_still_act(table: Torg, lane: Lane) -> bool:
    runners = (who for who in runners_of(table, lane) if lane.runner or not who.away)
    return any(not (cannot_act(table, who.id) or out_of_actions(table, who.id)) for who in runners)


def _start(table: Torg, values: Values, dice: Dice) -> Torg:
    lanes, party = _lanes(table, values), table.party
    task = Task(
        number=max(party.tasks, default=0) + 1,
        title=values.text("title") or ("The chase" if len(lanes) > 1 else "The task"),
        lanes=tuple(lanes),
        hidden=values.flag("hidden"),
        limit=values.maybe_number("limit"),
        scene=party.scene,
        began=party.beat if party.round else party.beat + 1,
        late=tuple(lane.side for lane in lanes if party.round and not _can_still_act(table, lane)),
        private=table.private,
        missed=tuple(who.id for who in table.company if who.aside),
    )
    runners = standing.runners(*lanes)
    for who in runners:
        if not is_known(table, who) and str(who) not in values.many("joining"):
            table = introduce(table, who)
    table = standing.save(table, task).say(_opening(table, task), about=runners)
    if party.round:
        return table.say(standing.card_words(table, task))
    return turns.round_offer(table).run(values, dice)


def _opening(table: Torg, task: Task) -> str:
    names = [
        "the heroes" if lane.runner is None else table.name(lane.runner) for lane in task.lanes
    ]
    what = f"chase begins, {names[0]} against" if task.chase else "dramatic task begins for"
    limit = f" within {count(task.limit, 'round')}" if task.limit else ""
    if limit and task.lanes[0].side in task.late:
        limit += " after this one"
    text = f"A {what} {names[-1]}, of {count(task.length, 'step')}{limit}"
    return f"{text}." if task.title in ("The chase", "The task") else f"{text}: {task.title}"
