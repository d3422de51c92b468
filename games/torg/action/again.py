"""The same again: a remembered call, fitted to those who are still in the fight."""

from collections.abc import Iterator
from dataclasses import replace

from games.core import Offer, Preview
from games.fields import (
    Choice,
    Choices,
    Field,
    Flag,
    Group,
    Later,
    Layout,
    Number,
    Option,
    Text,
    prefilled,
    read,
)
from games.refusal import Refusal
from games.torg import squads
from games.torg.action import calling, last_call
from games.torg.table import Call, Torg, actions_left, cannot_act, in_scene, is_hero, is_npc

Answers = dict[str, tuple[str, ...]]
_CHOOSE = Option("", "Nobody", blocked="Choose a new target.")


def offers(table: Torg) -> Iterator[Offer]:
    """The likeliest call, and then each other one on NPCs."""
    calls = [call for call in last_call.recalled(table) if not call.who or _actors(table, call)]
    likeliest = [*(call for call in calls if call.voided), *due(table), *reversed(calls)]
    if not likeliest:
        return
    yield from _offers(table, likeliest[0], "again")
    for call in reversed(calls):
        if call != likeliest[0] and any(is_npc(table, who) for who in _actors(table, call)):
            yield next(_offers(table, call, f"again_{call.procedure}"))


def _offers(table: Torg, call: Call, key: str) -> Iterator[Offer]:
    names, _ = squads.named(table, _actors(table, call))
    label = f"Do the same again: {names}" if call.who else "Do the same again"
    answers = _fitted(table, call)
    form = Later(lambda: _filled_in(table, answers))
    unseen = Later(lambda: _filled_in(_narrowed(table, answers), answers))
    again = replace(calling.offer(table), key=key, label=label, prose="What happens?")
    if _aims(call.answers) and not _aims(answers):
        hint = "The last target is out of the fight."
        yield replace(again, hint=hint, fields=Later(lambda: [*map(_with_target_needed, form)]))
        return
    yield replace(
        again,
        fields=(),
        run=lambda values, dice: calling.call(table, read(unseen, prefilled(unseen)), dice),
        preview=lambda values: _preview(table, unseen),
    )
    yield replace(again, key="changed", label="Do the same, with changes", fields=form)


def _filled_in(table: Torg, answers: Answers) -> Layout:
    return [_starting_from(item, answers) for item in calling.form(table)]


def _narrowed(table: Torg, answers: Answers) -> Torg:
    """Without the NPCs that the call cannot concern, for a form that is read and never shown.

    Each page of the GM's reads it. Any two others stay, so that it asks the same questions.
    """
    unaware = squads.chosen(table, answers.get("unaware", ()))
    npcs, named = table.npc_list, {*table.party.cast, *unaware}
    their_squads = {squad for who, _, squad in npcs if squad and who in named}
    kept = [who for who, _, squad in npcs if who in named or squad in their_squads]
    arms = {"", *(arm.name for who in kept for arm in table.sheet(who).weapons)}
    if not arms.issuperset(answers.get("weapon", ())):
        return table
    ids = {*kept, *(who for who, _, _ in npcs[:2]), *(who.id for who in table.heroes)}
    return replace(table, characters={who: table.characters[who] for who in sorted(ids)})


def _preview(table: Torg, form: Layout) -> Preview:
    try:
        return calling.preview(table, read(form, prefilled(form)))
    except Refusal as refusal:
        return Preview([refusal.message])


def due(table: Torg) -> list[Call]:
    """In a round, the calls whose NPCs have an action left: villains first, then the oldest."""
    calls = last_call.recalled(table) if table.party.round else []
    ready = [call for call in calls if _yet_to_act(table, call)]
    return sorted(ready, key=lambda call: not _has_villain_to_act(table, call))


def villains_due(table: Torg) -> bool:
    return any(_has_villain_to_act(table, call) for call in last_call.recalled(table))


def _has_villain_to_act(table: Torg, call: Call) -> bool:
    return any(not is_hero(table, who) for who in _yet_to_act(table, call))


def _yet_to_act(table: Torg, call: Call) -> list[int]:
    if "defending" in call.answers:  # which takes no action, and so would always be due
        return []
    return [who for who in _actors(table, call) if is_npc(table, who) and actions_left(table, who)]


def villains_move(table: Torg) -> str:
    """The key of the GM's move that acts for villains who have yet to, or nothing."""
    if due(table):
        return "again"
    villains = [who.id for who in in_scene(table) if not is_hero(table, who.id)]
    acted = table.party.round.actions if table.party.round else {}
    able = any(not cannot_act(table, who) for who in villains)
    return "call" if able and not any(who in acted for who in villains) else ""


def _standing(table: Torg, answer: str) -> list[int]:
    """Those of an answer who are still in the scene, and able to act."""
    here = {who.id for who in in_scene(table)}
    heroes = [who.id for who in table.players]
    found = heroes if answer == calling.HEROES.value else squads.chosen(table, [answer])
    return [who for who in found if who in here and not cannot_act(table, who)]


def _actors(table: Torg, call: Call) -> list[int]:
    return [who for answer in sorted(call.who) for who in _standing(table, answer)]


def _fitted(table: Torg, call: Call) -> Answers:
    answers = dict(call.answers)

    def left(*names: str) -> tuple[str, ...]:
        given = dict.fromkeys(each for name in names for each in answers.get(name, ()))
        return tuple(each for each in given if _standing(table, each))

    who, targets = left("who", "also"), left("target", "others")
    if len(call.who) > 1 and len(who) == 1 and who[0].isdigit():
        # The last of several takes one target, and does not fire at them all.
        targets = tuple(str(each) for one in targets for each in _standing(table, one))[:1]
    if len(targets) < len(answers.get("target", ()) + answers.get("others", ())):
        answers.pop("penalty", None)
    answers |= {"who": who[:1], "also": who[1:], "target": targets[:1], "others": targets[1:]}
    answers[calling.HERE.name] = ("on",)
    acting = {f"{calling.ASSIGNED}{each}" for each in _actors(table, call)}
    for name in call.answers:
        if name.startswith(calling.ASSIGNED):
            answers[name] = left(name) if name in acting else ()
    if call.beat != table.party.beat:
        answers.pop("unaware", None)  # surprise does not last
    return answers


def _aims(answers: Answers) -> bool:
    aiming = (
        name
        for name in answers
        if name in ("target", "others") or name.startswith(calling.ASSIGNED)
    )
    return any(answers[name] for name in aiming)


def _with_target_needed(item: Field | Group) -> Field | Group:
    if isinstance(item, Group):
        return replace(item, fields=[_with_target_needed(each) for each in item.fields])
    if isinstance(item, Choice) and item.name == "target":
        return replace(item, options=[_CHOOSE, *item.options[1:]])
    return item


def _starting_from(item: Field | Group, answers: Answers) -> Field | Group:
    if isinstance(item, Group):
        inside = [_starting_from(each, answers) for each in item.fields]
        return replace(item, fields=inside, folded=item.folded and inside == list(item.fields))
    given = answers.get(item.name, ())
    if isinstance(item, Choice | Choices):
        given = tuple(each for each in given if any(each == o.value for o in item.options))
    if not given:
        return item
    match item:
        case Choice() | Text():
            return replace(item, initial=given[0])
        case Choices():
            return replace(item, initial=given)
        case Number():
            return replace(item, initial=int(given[0]))
        case Flag():
            return replace(item, initial=True)
    return item
