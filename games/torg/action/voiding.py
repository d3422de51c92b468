"""Taking back an action's rolls and all that followed from them, by a void or a cancel."""

from games.torg.action import defence
from games.torg.action.attempt import Attempt
from games.torg.action.outcome import finish, take_back_card
from games.torg.action.rolling import record
from games.torg.drama import deck
from games.torg.possibilities import refund
from games.torg.table import Torg


def cancel(table: Torg, action: Attempt, text: str) -> Torg:
    """`text` must name those whom the action's title does."""
    table = give_action_back(table.say(text, about=action.named), action)
    table, action = take_back_card(refund(table, action.id, action.spends), action)
    # Or calling it again would be a second try that the log does not count.
    if own := action.rolls[action.volley is not None :]:  # the first die may be one among many
        table = table.voiding(own[0].entry)
    action = action.but(spends=(), outcome="cancelled")
    return _judge_again(finish(table, action, "cancelled"), action)


def rewind(table: Torg, action: Attempt, entry: int) -> Torg:
    """Go back to just before a roll, refunding what bought it and all that came after."""
    entries = [rolled.entry for rolled in action.rolls]
    if entry not in entries or action.outcome == "cancelled":
        return table
    place = entries.index(entry)
    cut = next(
        (n for n, spend in enumerate(action.spends) if spend.entry == entry or spend.after > place),
        len(action.spends),
    )
    retried = action.outcome == "retried"
    if not (place or retried):
        table = give_action_back(table, action)
    table, action = take_back_card(refund(table, action.id, action.spends[cut:]), action)
    if any(each.blow and each.blow not in table.procedures for each in action.per_target):
        table = table.say("Damage that has been taken stays until the GM heals it.")
    rewound = action.but(
        rolls=action.rolls[:place],
        spends=action.spends[:cut],
        footing=action.footing if place else None,
        step="spend" if place else "roll",
        blow=None,
        other_blows={},
        let_go=(),
        voided=True,
    )
    if retried:
        return record(table, rewound) if place else _return_second_chance(table, rewound)
    rewound = rewound.but(done=False, outcome="")
    # An attack is matched with the defence as it was, which still has its footing.
    table = _judge_again(table, rewound.but(footing=action.footing))
    if action.volley is not None and not place:  # the whole move goes, to be called afresh
        return finish(table, rewound, "cancelled")
    return record(table, rewound)


def give_action_back(table: Torg, action: Attempt) -> Torg:
    if not action.rolls or action.terms.defending:
        return table
    if action.stance.beat == table.party.beat:
        return deck.give_action_back(table, action.actor)
    return deck.forget_earlier_action(table, action.actor, action.stance.beat)


def _second_try(table: Torg, action: Attempt) -> Attempt | None:
    for number, later in sorted(table.procedures.items()):
        if not isinstance(later, Attempt):
            continue
        if number == action.retry:
            return later
        # An older release did not say which action a Second Chance opened.
        alike = (later.terms.who, later.terms.skill) == (action.terms.who, action.terms.skill)
        bought = any(spend.use == "retry" for spend in later.spends)
        if action.retry is None and number > action.id and alike and bought:
            return later
    return None


def _return_second_chance(table: Torg, first: Attempt) -> Torg:
    """With no failure behind it, the second try is the first, and needed no card."""
    second = _second_try(table, first)
    while second and second.outcome == "retried" and not second.rolls:  # voided in its turn
        second = _second_try(table, second)
    if second is None or second.outcome == "cancelled":
        return record(refund(table, first.id, first.spends), first.but(spends=()))
    # Cards played before the first roll pass to the second, unless that has been made without them.
    kept = [spend for spend in first.spends if spend.use == "retry" or not second.rolls]
    returned = [spend for spend in first.spends if spend not in kept]
    returned += [spend for spend in second.spends if spend.use == "retry"]
    spends = (*kept, *(spend for spend in second.spends if spend.use != "retry"))
    table = refund(table.say("The second try takes its place."), first.id, returned)
    table = record(table, first.but(spends=(), retry=second.id))
    return table.with_procedure(second.but(spends=spends))


def _judge_again(table: Torg, guard: Attempt) -> Torg:
    """Every attack that met this defence now meets what is left of it."""
    for was in defence.attacks_on(table, guard):
        attack = defence.refooted(table, was, guard)
        table = table.with_procedure(attack)
        if not was.judged or was.margin is None or attack.margin is None:
            continue
        turned = [
            now
            for then, now in zip(was.per_target, attack.per_target, strict=True)
            if ((then.margin or 0) < 0) != ((now.margin or 0) < 0)
        ]
        if turned or (attack.earner == guard.terms.who and not guard.live):
            table, attack = take_back_card(table, attack)
        for each in turned:
            if blow := table.procedures.get(each.blow or 0):
                table = blow.void(table, attack.rolls[0].entry)
            attack = attack.with_blow(each.terms.target, None)
        if turned:
            table = table.say(f"{attack.title(table)} is judged again.", about=attack.named)
            attack = attack.but(step="ruling", done=False, outcome="", apart=True)
        table = table.with_procedure(attack)
    return table
