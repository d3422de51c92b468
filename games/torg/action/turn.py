"""The offers of whoever acts, and of whoever they act against."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from games.core import Dice, Offer, Preview
from games.fields import Choice, Field, Option, Values
from games.results import Role
from games.torg.action import card_play, counter, rolling, voiding
from games.torg.action.attempt import Attempt, Terms
from games.torg.drama import deck
from games.torg.possibilities import cannot_spend, pay
from games.torg.rounds import stand_up_offer
from games.torg.table import Someone, Torg, cannot_act


def weapon_fields(who: Someone, initial: str = "", skill: str | None = None) -> list[Field]:
    """The weapons that serve for the skill, or all of them if that is still to be chosen."""
    arms = [arm for arm in who.sheet.weapons if skill is None or arm.serves(skill)]
    if not arms:
        return []
    held = [Option(arm.name, f"{arm.name} ({arm.damage})") for arm in arms]
    options = [Option("", "The usual one for the skill"), *held]
    still_held = any(option.value == initial for option in options)
    return [Choice("weapon", "Weapon", options=options, initial=initial if still_held else "")]


def roll_offers(table: Torg, action: Attempt) -> Iterator[Offer]:
    terms = action.terms
    volunteers = [who for who in table.players if who.id not in terms.targets]
    for who in volunteers if terms.who is None else [table.characters[terms.who]]:
        blocked = rolling.cannot_roll(table, who.id, defending=terms.defending) or _no_target(
            table, terms
        )
        awaited = not blocked and not (terms.who is None and who.away)
        task = f"{'volunteer for' if terms.who is None else 'roll'} {terms.skill}"
        yield Offer(
            "roll",
            "Volunteer and roll" if terms.who is None else "Roll",
            partial(_roll, table, action, who.id),
            by=who.id,
            fields=[] if terms.target is None else weapon_fields(who, terms.weapon, terms.skill),
            preview=partial(_preview, table, action, who.id),
            blocked=blocked,
            waiting=task if awaited else "",
            primary=not blocked,
            rolls=True,
            prose=f"What does {who.name} do?",
        )
        if blocked and who.id == terms.who and who.present and who.sheet.damage.down:
            rise = stand_up_offer(table, who)
            yield replace(rise, waiting="" if rise.blocked else "stand up", primary=True)


def _no_target(table: Torg, terms: Terms) -> str:
    gone = [who for who in terms.targets if not table.characters[who].present]
    if terms.defending or not gone:
        return ""
    return f"{table.name(gone[0])} is no longer in this scene."


def _taken_up(action: Attempt, who: int, values: Values) -> Attempt:
    return action.but(terms=action.terms.but(who=who, weapon=values.text("weapon")))


def _roll(table: Torg, action: Attempt, who: int, values: Values, dice: Dice) -> Torg:
    return rolling.roll(table, _taken_up(action, who, values), dice)


def _preview(table: Torg, action: Attempt, who: int, values: Values) -> Preview:
    can_spend = not cannot_spend(table, who)
    return rolling.preview_roll(table, _taken_up(action, who, values), can_spend=can_spend)


def withdraw_offer(table: Torg, action: Attempt) -> Offer:
    text = f"{table.name(action.actor)} thinks better of {action.described(table)}."
    return Offer(
        "cancel",
        "Withdraw",
        lambda values, dice: voiding.cancel(table, action, text),
        by=action.actor,
        rare=True,
    )


def cannot_spend_on(table: Torg, action: Attempt) -> str:
    if action.possibility_spent:
        return "Only one possibility can be spent on an action."
    return cannot_spend(table, action.actor)


def has_choice(table: Torg, action: Attempt) -> bool:
    """While the players are kept guessing an NPC seems to have one, so as to betray no ord."""
    who = table.characters[action.actor]
    # A step of a task gains nothing by a wider margin.
    enough = bool(action.terms.purpose) and action.margin is not None and action.margin >= 0
    if who.npc:
        asked = action.keeps_guessing(table) or action.terms.stepwise
        might = asked or not (enough or cannot_spend(table, who.id))
        return might and not action.possibility_spent
    if enough and not action.hides_difficulty(table):
        return False
    if who.away or not who.present or cannot_act(table, who.id):
        return False
    fitting = card_play.fitting(table, action, who.id)
    return not cannot_spend_on(table, action) or deck.might_play(
        table, who.id, fitting, on=action.first_entry
    )


def stand(table: Torg, action: Attempt) -> Torg:
    if action.unruled or (action.difficulty is None and not action.terms.defending):
        total = "the roll" if action.hides_value(table) else f"a total of {action.total}"
        table = table.say(
            f"{table.name(action.actor)} stands on {total}.", about=[action.actor], role=Role.STEP
        )
    return table.with_procedure(action.but(step="ruling"))


def spend(table: Torg, action: Attempt, dice: Dice) -> Torg:
    return counter.bid(pay(table, action.actor, action.id, "for another die"), action, dice)


def spend_offers(table: Torg, action: Attempt) -> Iterator[Offer]:
    who, blocked = action.actor, cannot_spend_on(table, action)
    margin = None if action.hides_difficulty(table) else action.margin
    wanted = not blocked and (margin is None or margin < 0)
    yield Offer(
        "spend",
        "Spend a possibility",
        lambda values, dice: spend(table, action, dice),
        by=who,
        preview=lambda values: rolling.preview_spend(table, action),
        blocked=blocked,
        primary=wanted,
        rolls=True,
    )
    yield Offer(
        "stand",
        "Stand",
        lambda values, dice: stand(table, action),
        by=who,
        hint="Keep the total as it is.",
        waiting="stand, or add to the roll",
        primary=not wanted,
    )


def die_offer(table: Torg, action: Attempt) -> Offer:
    return Offer(
        "roll",
        "Roll the extra die",
        lambda values, dice: rolling.roll_extra_die(table, action, dice),
        by=action.actor,
        waiting="roll the extra die",
        primary=True,
        rolls=True,
    )


def cannot_defend(table: Torg, who: int) -> str:
    if who in table.party.defences:
        return f"{table.name(who)} already has an active defence this round."
    return cannot_act(table, who)


def defence_terms(table: Torg, who: int, skill: str, attacker: int | None = None) -> Terms:
    attribute = table.sheet(who).attribute_for(skill) or ""
    return Terms(who=who, skill=skill, attribute=attribute, target=attacker, defending=True)


def defend_offers(table: Torg, action: Attempt) -> Iterator[Offer]:
    """Until the attack is rolled, its targets may defend actively."""
    terms = action.terms
    if not terms.defence or terms.defending or _no_target(table, terms):
        return
    answered = table.with_procedure(action.but(answered_by=(*action.answered_by, table.next_id)))
    invited = undecided(table, action) if action.step == "defend" else []
    for who in terms.targets:
        yield from defend_offer(answered, action, who, primary=who in invited)
        if who in invited:
            yield passive_offer(who, partial(_stay_passive, table, action, who))


def defend_offer(table: Torg, attack: Attempt, who: int, *, primary: bool) -> Iterator[Offer]:
    terms, held = attack.terms, table.party.defences.get(who)
    if who in terms.unaware or (held and held.skill == terms.defence):
        return
    guard = defence_terms(table, who, terms.defence, terms.who)
    defence = attack.sequel(table, guard.but(forced=terms.forced, stepwise=terms.stepwise))
    yield Offer(
        "defend",
        f"Defend actively with {terms.defence}",
        lambda values, dice: rolling.roll(table, defence, dice),
        by=who,
        preview=lambda values: rolling.preview_roll(table, defence, can_spend=False),
        blocked=cannot_defend(table, who),
        primary=primary,
        rolls=True,
        prose="How do you defend?",
    )


def passive_offer(who: int, stay: Callable[[], Torg]) -> Offer:
    return Offer(
        "pass", "Stay passive", lambda values, dice: stay(), by=who, waiting="choose a defence"
    )


def undecided(table: Torg, action: Attempt) -> list[int]:
    """The targets who could still choose an active defence."""
    return [
        who.id
        for who in (table.characters[each] for each in action.terms.targets)
        if who.present and who.id not in (*action.terms.unaware, *action.passed)
        if not (who.away or cannot_defend(table, who.id))
    ]


def _stay_passive(table: Torg, action: Attempt, who: int) -> Torg:
    if undecided(table, action) == [who]:
        return stay_passive(table, action)
    return table.with_procedure(action.but(passed=(*action.passed, who))).say(
        f"{table.name(who)} stays passive.", about=[who], role=Role.STEP
    )


def stay_passive(table: Torg, action: Attempt) -> Torg:
    return table.with_procedure(action.but(step="roll")).say(
        "The defence stays passive.", role=Role.STEP
    )
