"""Judging an action, what follows from it, and taking that back."""

from games.torg.action.attempt import Attempt, Outcome
from games.torg.action.rolling import record
from games.torg.blow import Blow
from games.torg.chart import success_level, term
from games.torg.damage import from_table
from games.torg.possibilities import refund
from games.torg.skills import ATTACKS
from games.torg.table import GM_ONLY, Torg, is_npc, owe_card, tell, use_action


def finish(table: Torg, action: Attempt, outcome: Outcome) -> Torg:
    return record(table, action.but(outcome=outcome, done=True))


def verdict(margin: int) -> str:
    return f"fails by {-margin}" if margin < 0 else f"succeeds ({success_level(margin)})"


def judge(table: Torg, action: Attempt) -> Torg:
    """Give the outcome, unless the GM has still to set the difficulty."""
    who, margin = action.actor, action.margin
    if action.terms.defending:
        text = f"{table.name(who)} defends actively this round"
        if is_npc(table, who):
            table = table.say(f"{text}.", about=[who])
        table = tell(table, who, f"{text}: {action.terms.skill} {action.total}.")
        return finish(table, action, "defence")
    if margin is None:
        return table
    table = _announce(table, action, margin)
    table, action = _reward(table, action, success=margin >= 0)
    if margin >= 0:
        return finish(*_strike(table, action), "success")
    if is_npc(table, who):
        return finish(table, action, "failure")
    return record(table, action.but(step="failed"))


def _announce(table: Torg, action: Attempt, margin: int) -> Torg:
    title, about = action.title(table), action.named
    whole = f"{title}. Total {action.total}, difficulty {action.difficulty}: {verdict(margin)}."
    if not action.hides_margin(table):
        return table.say(whole, about=about)
    word = "fails" if margin < 0 else "succeeds"
    told = f"It {word}" if action.hides_value(table) else f"Total {action.total}: {word}"
    return table.say(f"{title}. {told}.", about=about).say(whole, GM_ONLY, about=about)


def _reward(table: Torg, action: Attempt, *, success: bool) -> tuple[Torg, Attempt]:
    """The approved action earns a card. A defence succeeds when an attack on it fails."""
    approved, skill = action.stance.approved, action.terms.skill
    earner = None
    if success and approved in ("any", "attack" if skill in ATTACKS else skill):
        earner = action.actor
    elif not success and approved in ("any", "defend") and action.stance.actively_defended:
        earner = action.terms.target
    if earner is None or is_npc(table, earner) or action.earner is not None:
        return table, action
    table = owe_card(table, earner).say(
        f"The approved action earns {table.name(earner)} a card.", about=[earner]
    )
    return table, action.but(earner=earner)


def _strike(table: Torg, action: Attempt) -> tuple[Torg, Attempt]:
    terms, footing = action.terms, action.stance
    damage = footing.damage if terms.damage is None else terms.damage
    if terms.target is None or damage is None:
        return table, action
    sheet, extra = table.sheet(terms.target), action.from_cards("damage")
    points = damage + extra + action.bonus - sheet.toughness - sheet.armour
    parts = [
        f"Damage {damage} {term(action.bonus)} bonus",
        f"+ {extra} from cards" if extra else "",
        f"− Toughness {sheet.toughness}",
        f"− armour {sheet.armour}" if sheet.armour else "",
        f"= {points} points",
    ]
    effects = from_table(points, stormer=sheet.stormer)
    if not effects:
        text = f"The hit does {table.name(terms.target)} no harm."
        return table.say(text, about=[terms.target]), action
    blow = Blow(
        id=table.next_id,
        victim=terms.target,
        effects=effects,
        source=f"{table.name(action.actor)}’s {terms.skill}",
        attacker=action.actor,
        working=" ".join(filter(None, parts)),
        entries=tuple(rolled.entry for rolled in action.rolls),
    )
    return table.with_procedure(blow), action.but(blow=blow.id)


def _give_action_back(table: Torg, action: Attempt) -> Torg:
    used = action.rolls and not action.terms.defending and action.stance.beat == table.party.beat
    return use_action(table, action.actor, -1) if used else table


def cancel(table: Torg, action: Attempt, text: str) -> Torg:
    """`text` must name those whom the action's title does."""
    table = table.say(text, about=action.named)
    table = refund(_give_action_back(table, action), action.spends)
    if action.earner is not None:
        table = _take_back_card(table, action.earner)
    if action.rolls:  # or calling it again would be a second try that the log does not count
        table = table.voiding(action.rolls[0].entry)
    return finish(table, action.but(spends=(), earner=None), "cancelled")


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
    table = refund(table, action.spends[cut:])
    if action.earner is not None:
        table = _take_back_card(table, action.earner)
    if action.blow is not None and action.blow not in table.procedures:
        table = table.say("Damage that has been taken stays until the GM heals it.")
    rewound = action.but(
        rolls=action.rolls[:place],
        spends=action.spends[:cut],
        footing=action.footing if place else None,
        step="spend" if place else "roll",
        earner=None,
        blow=None,
    )
    if action.outcome == "retried":  # its Second Chance has taken its place
        return record(table, rewound)
    if not place:
        table = _give_action_back(table, action)
    return record(table, rewound.but(done=False, outcome=""))


def _take_back_card(table: Torg, who: int) -> Torg:
    if table.party.owed.get(who):
        return owe_card(table, who, -1)
    return table.say(f"{table.name(who)} keeps any card that they have drawn for it.", about=[who])
