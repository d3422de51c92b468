"""Turning an action into notation, odds and dice, with every hidden number left out."""

from collections.abc import Sequence
from typing import TypeVar

from games import dice as notation
from games.core import Dice, Preview, Rolled
from games.torg.action import defence
from games.torg.action.attempt import Attempt, Footing, Guard, Terms
from games.torg.chart import term
from games.torg.drama import glory
from games.torg.sheet import Sheet, Weapon
from games.torg.skills import ATTACKS
from games.torg.table import (
    GM_ONLY,
    Defence,
    Torg,
    cannot_act,
    change_party,
    condition_on,
    is_npc,
    use_action,
)
from games.torg.task import following

USUAL_DIFFICULTIES = (10, 12, 15)
A = TypeVar("A", bound=Attempt)


def cannot_roll(table: Torg, who: int, *, defending: bool = False) -> str:
    if reason := cannot_act(table, who):
        return reason
    if not table.characters[who].present:
        return f"{table.name(who)} is not in this scene."
    if table.sheet(who).damage.down and not defending:
        return f"{table.name(who)} is knocked down, and standing up takes their next action."
    return ""


def footed(table: Torg, action: A) -> A:
    """The action with the numbers that it would be rolled on now."""
    terms, who = action.terms, action.actor
    sheet, party = table.sheet(who), table.party
    skill = sheet.value(terms.skill, terms.attribute)
    weapon = _weapon(sheet, terms)
    limited, condition = table.settings.limited_rerolls, condition_on(table, who)
    flags = {
        "unskilled": limited and skill.unskilled,
        "ord": limited and not sheet.stormer,
        "stymied": terms.stymied or condition == "stymied",
        "defence": terms.defending,
        "floor10": table.settings.floor_ten,
        "up": terms.up or condition == "up",
    }
    footing = Footing(
        value=skill.value if terms.value is None else terms.value,
        working=skill.working if terms.value is None else f"the GM’s value {terms.value}",
        attribute=sheet.attribute_for(terms.skill) or terms.attribute,
        flags=tuple(flag for flag, raised in flags.items() if raised),
        # Where ords roll differently, any NPC's open roll would show which kind they are.
        sealed=limited and is_npc(table, who),
        **dict(_guard(table, terms.but(others=()))),
        others={each: _guard(table, terms.but(target=each, others=())) for each in terms.others},
        weapon=weapon.name if weapon else "",
        damage=weapon.damage if weapon else None,
        beat=party.beat,
        approved=party.round.initiative.approved if party.round else "",
        in_round=party.round is not None,
    )
    return action.but(footing=footing)


def _guard(table: Torg, terms: Terms) -> Guard:
    if terms.target is None or not terms.defence or terms.defending:
        return Guard()
    active = table.party.defences.get(terms.target)
    passive = table.sheet(terms.target).value(terms.defence).value
    if active and active.skill == terms.defence and not cannot_act(table, terms.target):
        total = max(0, active.total)
        return Guard(
            defence=total, passive=passive, actively_defended=True, defended_by=active.action
        )
    return Guard(defence=passive, passive=passive, defended_by=defence.to_be_rolled(table, terms))


def _weapon(sheet: Sheet, terms: Terms) -> Weapon | None:
    if terms.target is None or terms.defending:
        return None
    named = [
        weapon
        for weapon in sheet.weapons
        if weapon.name == terms.weapon and weapon.serves(terms.skill)
    ]
    usual = [weapon for weapon in sheet.weapons if weapon.skill == terms.skill]
    bare = [Weapon(name="Strength", damage=sheet.attributes["Strength"])]
    return next(iter(named + usual + (bare if terms.skill in ATTACKS else [])), None)


def working(action: Attempt, *, cards: bool = False) -> str:
    """Where the value comes from: "Dexterity 10 + dodge 3 − 2 modifier = 11"."""
    extras = {
        "modifier": action.terms.modifier,
        "for several targets": -action.terms.penalty,
        "from cards": cards * action.from_cards("boost"),
    }
    parts = [f"{term(number)} {name}" for name, number in extras.items() if number]
    text = " ".join([action.stance.working, *parts])
    summed = parts or "+" in text
    return f"{text} = {action.stance.value + sum(extras.values())}" if summed else text


def _logged_working(table: Torg, action: Attempt) -> str:
    return "The value is hidden, and logged as 0" if action.hides_value(table) else working(action)


def _notation(value: int, modifier: int, difficulty: int | None, rest: Sequence[str]) -> str:
    words = [f"torg {value}"]
    if modifier:
        words.append(f"{modifier:+}")
    if difficulty is not None:
        words.append(f"dn{difficulty}")
    return " ".join([*words, *rest])


def roll(table: Torg, action: Attempt, dice: Dice) -> Torg:
    return _add_roll(*throw(table, action, dice))


def throw(table: Torg, action: A, dice: Dice) -> tuple[Torg, A, Rolled]:
    """Draw the first die and use up the round's action. The caller stores the rest."""
    action = footed(table, action)
    footing, hidden = action.stance, action.hides_value(table)
    rolled = dice.roll(
        _notation(
            0 if hidden else footing.value,
            0 if hidden else action.terms.adjustment,
            None if action.hides_margin(table) or action.terms.others else action.difficulty,
            footing.flags,
        ),
        label=action.title(table),
        working=_logged_working(table, action),
        secret=GM_ONLY if footing.sealed else None,
    )
    if action.terms.defending:
        action = action.but(facing=defence.facing(table, action))
    else:
        table = use_action(table, action.actor)
    return table, action, rolled


def roll_extra_die(table: Torg, action: Attempt, dice: Dice) -> Torg:
    card, parent = action.spends[action.last_bid].card, action.rolls[-1]
    rolled = dice.roll(
        f"{parent.notation} {'hero' if card else 'poss'}",
        label=f"{action.title(table)}, with {card.name if card else 'a possibility'}",
        working=_logged_working(table, action),
        continues=parent,
        secret=GM_ONLY if action.stance.sealed else None,
    )
    return _add_roll(table, action.marking_bid(entry=rolled.entry), rolled)


def _add_roll(table: Torg, before: Attempt, rolled: Rolled) -> Torg:
    action = before.but(rolls=(*before.rolls, rolled), step="spend")
    if _glorious(action) and not _glorious(before) and not action.hides_value(table):
        table = glory.allow(table, action.id)
    return record(table, action)


def _glorious(action: Attempt) -> bool:
    return action.live and action.die >= glory.GLORIOUS


def record(table: Torg, action: Attempt) -> Torg:
    """Store an action, keeping what the party knows of it in step with its total."""
    party, terms, live = table.party, action.terms, action.live
    defences = party.defences
    if terms.defending and terms.who is not None:
        stands = live and action.stance.beat == party.beat
        own = Defence(skill=terms.skill, total=action.total, action=action.id) if stands else None
        held = _in_place(defences.get(terms.who), action.id, own)
        defences = {who: each for who, each in {**defences, terms.who: held}.items() if each}
    for attack in defence.attacks_on(table, action) if live else ():
        if not (attack.done or attack.judged):  # so what is added to a defence counts
            table = table.with_procedure(defence.refooted(table, attack, action))
    table = change_party(table, defences=defences).with_procedure(action)
    table = following.follow(table, action)
    return table if _glorious(action) else glory.withdraw(table, action.id)


def _in_place(held: Defence | None, action: int, own: Defence | None) -> Defence | None:
    """A character's defences of this round, with that action's added, changed or taken out."""
    if held is None:
        return own
    if held.action == action:
        return own.but(replaced=held.replaced) if own else held.replaced
    if own and held.action < action:
        return own.but(replaced=held)
    return held.but(replaced=_in_place(held.replaced, action, own))


def _chance(action: Attempt, *steps: str) -> float:
    drawn = ["hero" if spend.card else "poss" for spend in action.spends if spend.entry is not None]
    text = _notation(
        action.stance.value,
        action.terms.adjustment + action.from_cards("boost"),
        action.difficulty,
        [*action.stance.flags, *drawn, *steps],
    )
    return notation.odds(notation.parse(text), action.rolls[-1].faces if action.rolls else ())


def preview_roll(table: Torg, action: Attempt, *, can_spend: bool) -> Preview:
    action = footed(table, action)
    if action.hides_value(table):
        return Preview()
    lines = [working(action, cards=True)]
    lines += [f"This roll is {flag}." for flag in ("up", "stymied") if flag in action.stance.flags]
    if action.stance.weapon:
        lines.append(f"Damage value {action.damage} ({action.stance.weapon}).")
    if action.terms.defending:
        return Preview([*lines, "The bonus will be at least +1."])
    if action.hides_difficulty(table):
        return Preview([*lines, "The difficulty is hidden."])
    if action.difficulty is None:
        guesses = [action.but(terms=action.terms.but(difficulty=n)) for n in USUAL_DIFFICULTIES]
        odds = [(f"to reach {guess.difficulty}", _chance(guess)) for guess in guesses]
        return Preview([*lines, "The GM sets the difficulty."], odds)
    odds = [("to succeed", _chance(action))]
    if action.terms.others:
        odds = [
            (f"against {table.name(each.named[-1])}", _chance(each)) for each in action.per_target
        ]
    elif can_spend:
        odds.append(("with a possibility", _chance(action, "poss")))
    return Preview(lines, odds)


def preview_spend(table: Torg, action: Attempt) -> Preview:
    if action.hides_margin(table) or action.difficulty is None:
        return Preview()
    return Preview(odds=[("to succeed, unless countered", _chance(action, "poss"))])
