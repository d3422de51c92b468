"""The GM's call: who acts against whom. NPCs roll in the same press, alone or many at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle

from games.core import Dice, Offer, Preview
from games.fields import Choice, Choices, Field, Flag, Group, Later, Layout, Option, Value, Values
from games.refusal import Refusal
from games.torg import squads
from games.torg.action import last_call, rolling, terms, turn, volley
from games.torg.action.attempt import Attempt, Terms
from games.torg.action.procedure import Action
from games.torg.table import (
    ALL_HEROES,
    Someone,
    Torg,
    actions_left,
    cannot_act,
    is_hero,
    is_known,
    is_npc,
    meet,
    people,
)
from games.torg.table import ASSIGNED as ASSIGNED
from games.words import listed

MOST_ACTORS = 24
MOST_MET, MOST_UNMET = 100, 30  # NPCs under "Who aims at whom"
HEROES = Option(ALL_HEROES, "The heroes")
_LATER = Flag("later", "Do not roll for an NPC yet")
HERE = Flag("here", "Leave out a squad’s members who are not in the scene")
_IN_TURN = Option("", "In turn")


@dataclass(frozen=True, slots=True)
class Plan:
    """What a call's form comes to."""

    actions: list[Terms]
    fallen: list[int]  # they stand up instead
    left_out: list[int]


def offer(table: Torg) -> Offer:
    return Offer(
        "call",
        "Call for an action",
        partial(call, table),
        fields=Later(partial(form, table)),
        preview=partial(preview, table),
        rolls=True,
        prose="Set the scene",
    )


def form(table: Torg) -> Layout:
    asked: dict[str, Field | Group] = {**terms.questions(table, skill=False)}
    in_play = table.npcs
    npcs, heroes = squads.options(in_play), people(table.players)
    more = [
        terms.someone("who", "Who", [terms.VOLUNTEER, *heroes, *npcs]),
        terms.someone("target", "Target", [terms.NOBODY, HEROES, *heroes, *npcs]),
        Choices("others", "More targets", options=[*heroes, *npcs]),
    ]
    if npcs:
        more.append(_LATER)
    groups = squads.grouped(in_play)
    if any(len({is_known(table, who.id) for who in group}) > 1 for group in groups):
        more.append(HERE)
    if len(in_play) > 1:
        more.append(Choices("also", "More NPCs who act, each with its own die", options=npcs))
        asked["assigned"] = _assignments(table, in_play)
    if arms := dict.fromkeys(arm.name for who in in_play for arm in who.sheet.weapons):
        options = [Option("", "Each one’s usual"), *(Option(name, name) for name in arms)]
        more.append(Choice("weapon", "An NPC’s weapon", options=options, initial=""))
    return terms.laid_out(asked | {field.name: field for field in more})


def _assignments(table: Torg, npcs: list[Someone]) -> Group:
    """Each lists the others, so of a crowd it has only those in the scene, and the newest."""
    met = [who for who in npcs if who.id in table.party.cast][-MOST_MET:]
    at_hand = {who.id for who in (*met, *npcs[-MOST_UNMET:])}
    asked = [who for who in npcs if who.id in at_hand]
    sides = {
        side: people(who for who in (*table.players, *asked) if is_hero(table, who.id) == side)
        for side in (True, False)
    }
    aims = [
        terms.someone(f"{ASSIGNED}{w.id}", w.name, [_IN_TURN, *sides[not is_hero(table, w.id)]])
        for w in asked
    ]
    hint = "To list an older NPC here, bring it into the scene." if len(asked) < len(npcs) else ""
    return Group("Who aims at whom", aims, layout="grid", folded=True, hint=hint)


def _later(values: Values) -> bool:
    return values.flag(_LATER.name) or values.stepwise


def is_many(values: Values) -> bool:
    """A squad shares its targets out even when only one member is left."""
    chosen = {values.text("who"), *values.many("also")} - {""}
    return len(chosen) > 1 or any(each.startswith(squads.PREFIX) for each in chosen)


def _targets(table: Torg, values: Values, actors: list[int]) -> list[int]:
    """The helpless, and strangers in a squad that has been met, are not aimed at as one of many."""
    found: list[int] = []
    for answer in filter(None, (values.text("target"), *values.many("others"))):
        if answer.isdigit():
            found.append(int(answer))
            continue
        everyone = [who.id for who in table.players]
        group = everyone if answer == HEROES.value else squads.chosen(table, [answer])
        group = [who for who in group if is_known(table, who)] or group
        able = [who for who in group if not (who in actors or cannot_act(table, who))]
        if not able:
            raise Refusal("None of those is left standing. Choose a target by name.", "target")
        found += able
    return list(dict.fromkeys(found))


def _terms(table: Torg, values: Values, who: int | None, targets: list[int]) -> Terms:
    skill = terms.skill_meant(table, values, who, aimed=bool(targets))
    if not skill:
        raise Refusal("Name a skill, or give an NPC a target for its weapon.", "skill")
    own: dict[str, Value] = {"who": who, "skill": skill, "target": None}
    own["others"] = tuple(map(str, targets))
    asked = terms.read(table, replace(values, values={**values.values, **own}))
    return asked.but(stepwise=values.stepwise)


def plan(table: Torg, values: Values) -> Plan:
    named = (values.text("who"), *values.many("also"))
    actors = squads.chosen(table, named)
    if values.flag(HERE.name):
        strangers = {who for who in actors if not (is_known(table, who) or str(who) in named)}
        actors = [who for who in actors if who not in strangers] or actors
    targets, many = _targets(table, values, actors), is_many(values)
    assigned = {who: values.maybe_number(f"{ASSIGNED}{who}") for who, _, _ in table.npc_list}
    for who, target in assigned.items():
        if target is not None and who not in actors:
            raise Refusal(f"{table.name(who)} has a target, but does not act.", f"{ASSIGNED}{who}")
    if many and not all(is_npc(table, who) for who in actors):
        raise Refusal("Only NPCs act together. Call on a hero separately.", "also")
    _refuse_idle_weapon(table, values, actors)
    if not (many or (actors and is_npc(table, actors[0]) and not _later(values))):
        return Plan([_alone(table, values, next(iter(actors), None), targets)], [], [])
    able = [who for who in actors if not cannot_act(table, who)]
    if not able:
        raise Refusal("None of them can act." if many else cannot_act(table, actors[0]), "who")
    if any(actions_left(table, who) for who in able) and not values.flag("defending"):
        # A squad goes on without its early ones.
        able = [who for who in able if actions_left(table, who) or str(who) in named]
    if len(able) > MOST_ACTORS:
        raise Refusal(
            f"Up to {MOST_ACTORS} NPCs can act in one move; those are {len(able)}.", "who"
        )
    fallen = [who for who in able if table.sheet(who).damage.down and not values.flag("defending")]
    turns, actions = cycle([[who] for who in targets] or [[]]), []
    for who in (who for who in able if who not in fallen):
        if not many:
            actions.append(_alone(table, values, who, targets))
        else:
            target = assigned[who]
            actions.append(_terms(table, values, who, next(turns) if target is None else [target]))
    unjudged = (each for each in actions if not (each.defence or each.defending))
    if many and any(each.difficulty is None for each in unjudged):
        raise Refusal(
            "Several NPCs at once need a difficulty, or a target’s defence.", "difficulty"
        )
    return Plan(actions, fallen, [who for who in actors if who not in able])


def _alone(table: Torg, values: Values, who: int | None, targets: list[int]) -> Terms:
    assigned = values.maybe_number(f"{ASSIGNED}{who}")
    return _terms(table, values, who, targets if assigned is None else [assigned, *targets])


def _refuse_idle_weapon(table: Torg, values: Values, actors: list[int]) -> None:
    weapon, skill = values.text("weapon"), values.text("skill")
    arms = (arm for who in actors if is_npc(table, who) for arm in table.sheet(who).weapons)
    if weapon and not any(arm.name == weapon and (not skill or arm.serves(skill)) for arm in arms):
        raise Refusal(f"No NPC who acts can use {weapon} for this.", "weapon")


def preview(table: Torg, values: Values) -> Preview:
    made, lines = plan(table, values), []
    for skill in dict.fromkeys(each.skill for each in made.actions):
        alike = [each for each in made.actions if each.skill == skill]
        action = Action(id=0, terms=alike[0])
        if len(alike) == 1:
            lines.append(f"{action.title(table)}.")
            continue
        names = squads.named(table, (each.who or 0 for each in alike))[0]
        aims = ", ".join(table.name(who) for each in alike for who in each.targets)
        lines.append(f"{names}: {skill}{aims and f' against {aims}'}.")
    if made.actions:
        details = terms.details(table, Action(id=0, terms=made.actions[0]), gm=True)
        if made.actions[0].difficulty is None and not made.actions[0].defending:
            judged = made.actions[0].defence
            details["Difficulty"] = "the defence" if judged else "yours to set after the roll"
        lines += filter(None, [terms.sentences(details).strip()])
    for who, fate in ((made.fallen, "Standing up instead"), (made.left_out, "Not acting")):
        lines += [f"{fate}: {listed(map(table.name, who))}."] if who else []
    return Preview(lines)


def call(table: Torg, values: Values, dice: Dice) -> Torg:
    made = plan(table, values)
    table = last_call.remember(meet(table, *made.fallen), values)
    if not made.actions:
        return volley.stand_up(table, made.fallen)
    if len(made.actions) > 1 or made.fallen:
        return _call_many(table, made, values, dice)
    action = terms.invited(Action(id=table.next_id, terms=made.actions[0]), values)
    table = terms.call(table, action, values)
    if is_npc(table, action.terms.who) and not _put_off(table, [action], values):
        return rolling.roll(table, action, dice)
    return table


def _put_off(table: Torg, actions: Sequence[Attempt], values: Values) -> bool:
    asks = values.flag("invite") and any(turn.undecided(table, each) for each in actions)
    return asks or _later(values)


def _call_many(table: Torg, made: Plan, values: Values, dice: Dice) -> Torg:
    number, invite = table.next_id, values.flag("invite")
    held = [Action(id=0, terms=each, volley=number, invited=invite) for each in made.actions]
    move = volley.Volley(
        id=number,
        step="defend" if invite else "roll",
        held=tuple(held),
        actors=tuple(each.actor for each in held),
        targets=tuple(dict.fromkeys(who for each in made.actions for who in each.targets)),
        skills=tuple(dict.fromkeys(each.skill for each in made.actions)),
        fallen=tuple(made.fallen),
    )
    table = meet(table, *move.involved()).with_procedure(move)
    (actors, named), (targets, aimed) = (
        squads.named(table, x) for x in (move.actors, move.targets)
    )
    against = f" against {targets}" if move.targets else ""
    opening = f"The GM calls on {actors} for {listed(move.skills)}{against}."
    shared = held[0]
    if len({each.defence for each in made.actions}) > 1:
        shared = shared.but(terms=shared.terms.but(defence="defence"))
    table = terms.say_terms(table, shared, opening, [*named, *aimed])
    return table if _put_off(table, held, values) else move.roll(table, dice)
