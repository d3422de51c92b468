"""A runner's moves: trying the next step, facing a dilemma, and answering a critical problem."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from games.core import Dice, Offer, Preview
from games.fields import Choice, Option, Values
from games.torg.action import rolling, terms
from games.torg.action.attempt import Terms
from games.torg.action.procedure import Action
from games.torg.drama.initiative import LETTERS
from games.torg.possibilities import cannot_spend
from games.torg.skills import SKILLS
from games.torg.table import Someone, Torg, out_of_actions
from games.torg.task import following, standing, track
from games.torg.task.record import Lane, Recovery, Task, Try
from games.torg.task.track import Position

KEY = "step"  # of both moves, since a runner has one or the other


def runners_of(table: Torg, lane: Lane) -> list[Someone]:
    return table.players if lane.runner is None else [table.characters[lane.runner]]


def offers(table: Torg) -> Iterator[Offer]:
    """An NPC's are the GM's, about that NPC."""
    task = standing.current(table)
    if task is None or standing.out_of_time(table, task):
        return
    now = track.of(task)
    for position in () if now.winner else now.positions.values():
        for who in runners_of(table, position.lane):
            make = _recovery_offer if position.stuck else _step_offer
            yield make(table, task, position, who)


def awaited(table: Torg) -> dict[int | None, str]:
    """What the task has for each character, or for the GM, to do now: "try step B"."""
    return {
        offer.by: offer.label[0].lower() + offer.label[1:]
        for offer in offers(table)
        if not offer.blocked
    }


def unable(table: Torg, who: Someone) -> str:
    return rolling.cannot_roll(table, who.id) or out_of_actions(table, who.id)


def _mover(who: Someone) -> int | None:
    return None if who.npc else who.id


def _label(words: str, who: Someone) -> str:
    return f"{words} for {who.name}" if who.npc else words


def cannot_try(table: Torg, task: Task, position: Position) -> str:
    assert table.party.round
    line, letter = table.party.round.initiative, LETTERS[position.cleared]
    if position.trying:
        return "The last roll for this side has yet to be judged."
    if not line.dilemma:
        return "" if letter in line.steps else f"This round’s card does not show step {letter}."
    if position.lane.side in following.dilemma_due(table, task):
        return ""
    if standing.too_late(table, task, position.lane.side):
        return "It began too late for this round’s dilemma."
    if track.faced(task, position.lane.side, table.party.beat, line.dilemma):
        return "This round’s dilemma has been faced."
    return "This round’s card shows no step, and its dilemma has nothing to take."


def _step_offer(table: Torg, task: Task, position: Position, who: Someone) -> Offer:
    assert table.party.round
    place, dilemma = position.cleared, table.party.round.initiative.dilemma
    mark = Try(
        side=position.lane.side,
        action=table.next_id,
        beat=table.party.beat,
        step=place,
        dilemma=dilemma,
        complications=position.complications,
    )
    step = position.step(place)
    called = Terms(
        who=who.id,
        skill=step.skill,
        attribute=step.attribute,
        difficulty=position.difficulty(place),
        hidden=task.hidden,
        purpose=following.purpose(mark),
    )
    action = Action(id=table.next_id, terms=called)
    return Offer(
        KEY,
        _label("Face the dilemma" if dilemma else f"Try step {LETTERS[place]}", who),
        partial(_try, table, task.marked(mark), action),
        by=_mover(who),
        about=who.id if who.npc else None,
        preview=partial(_preview, table, action),
        hint="A success holds the ground. If nobody rolls, it bites as the round ends."
        if dilemma
        else "",
        blocked=cannot_try(table, task, position) or unable(table, who),
        rolls=True,
        prose=f"What does {who.name} do?",
    )


def _preview(table: Torg, action: Action, values: Values) -> Preview:
    """It names the step, so that a form drawn for an earlier one is stale."""
    called, title = action.terms, action.described(table)
    against = "" if called.hidden else f", difficulty {called.difficulty}"
    roll = rolling.preview_roll(table, action, can_spend=not cannot_spend(table, action.actor))
    return Preview([f"{title[0].upper()}{title[1:]}{against}.", *roll.lines], roll.odds)


def _try(table: Torg, task: Task, action: Action, values: Values, dice: Dice) -> Torg:
    opening = f"{table.name(action.actor)} tries {action.described(table)}."
    return rolling.roll(terms.announce(standing.save(table, task), action, opening), action, dice)


def _recovery_offer(table: Torg, task: Task, position: Position, who: Someone) -> Offer:
    place, letter = position.cleared, LETTERS[position.cleared]
    used = (position.lane.steps[place].skill, position.step(place).skill)
    known = dict.fromkeys((*(skill.name for skill in who.sheet.skills), *SKILLS))
    options = [
        Option("", "Start again from step A"),
        *(
            Option(name, f"Step {letter} with {name} {who.sheet.value(name).value}")
            for name in known
            if name not in used
        ),
    ]

    def recover(values: Values, dice: Dice) -> Torg:
        skill = values.text("skill")
        attribute = (skill and who.sheet.attribute_for(skill)) or ""
        mark = Recovery(side=position.lane.side, skill=skill, attribute=attribute)
        how = f"turns to {skill} for step {letter}" if skill else "starts again from step A"
        return standing.save(table, task.marked(mark)).say(f"{who.name} {how}.", about=[who.id])

    return Offer(
        KEY,
        _label("Find another way", who),
        recover,
        by=_mover(who),
        about=who.id if who.npc else None,
        fields=[Choice("skill", "After the critical problem", options=options)],
        hint="This takes no action. Say how a new skill serves: the GM can overrule it.",
        blocked=rolling.cannot_roll(table, who.id, defending=True),
        prose=f"What does {who.name} do?",
    )


def prompting(table: Torg, prompts: Iterable[Offer]) -> Iterator[Offer]:
    """The round's prompt, which leads with the task's move for whoever has one."""
    moves = awaited(table)
    for offer in prompts:
        move = offer.waiting and moves.get(offer.by)
        yield replace(offer, waiting=move, forgoes=KEY) if move else offer


def warning(table: Torg) -> str:
    """For the button that ends the round."""
    task = standing.current(table)
    if task is None:
        return ""
    if task.limit and standing.counted_round(table, task) == task.limit:
        return f"This ends the {'chase' if task.chase else 'task'}: its time runs out."
    return "A dilemma that is not faced will bite." if following.dilemma_due(table, task) else ""
