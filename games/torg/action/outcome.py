"""Judging an action, and what follows from it."""

from games.results import Role
from games.torg.action.attempt import Attempt, Outcome
from games.torg.action.rolling import record
from games.torg.blow import Blow
from games.torg.chart import success_level, term
from games.torg.damage import from_table
from games.torg.drama import earning
from games.torg.skills import ATTACKS
from games.torg.table import GM_ONLY, Torg, is_npc, tell


def finish(table: Torg, action: Attempt, outcome: Outcome) -> Torg:
    return record(table, action.but(outcome=outcome, done=True))


def verdict(margin: int) -> str:
    return f"fails by {-margin}" if margin < 0 else f"succeeds ({success_level(margin)})"


def judge(table: Torg, action: Attempt) -> Torg:
    """Give the outcome, unless the GM has still to rule."""
    who, margin = action.actor, action.margin
    if action.terms.defending:
        text = f"{table.name(who)} defends actively this round"
        if is_npc(table, who):
            table = table.say(f"{text}.", about=[who], role=Role.VERDICT)
        table = tell(table, who, f"{text}: {action.terms.skill} {action.total}.", role=Role.VERDICT)
        return finish(table, action, "defence")
    if margin is None or action.unruled:
        return table
    for each in action.per_target:
        table = _announce(table, each, each.margin or 0)
    table, action = _reward(table, action, success=margin >= 0)
    if margin >= 0:
        for each in action.per_target:
            # A blow stands if only another target's defence has been voided.
            if (each.margin or 0) >= 0 and each.blow is None:
                table, blow = _strike(table, each)
                action = action.with_blow(each.terms.target, blow)
        return finish(table, action, "success")
    if is_npc(table, who):
        return finish(table, action, "failure")
    return record(table, action.but(step="failed"))


def _announce(table: Torg, action: Attempt, margin: int) -> Torg:
    title, about = action.title(table), action.named
    whole = f"{title}. Total {action.total}, difficulty {action.difficulty}: {verdict(margin)}."
    if not action.hides_margin(table):
        return table.say(whole, about=about, role=Role.VERDICT)
    word = "fails" if margin < 0 else "succeeds"
    told = f"It {word}" if action.hides_value(table) else f"Total {action.total}: {word}"
    return table.say(f"{title}. {told}.", about=about, role=Role.VERDICT).say(
        whole, GM_ONLY, about=about, role=Role.VERDICT
    )


def _reward(table: Torg, action: Attempt, *, success: bool) -> tuple[Torg, Attempt]:
    """The approved action earns a card. A defence succeeds when an attack on it fails."""
    approved, skill = action.stance.approved, action.terms.skill
    earner = None
    if success and approved in ("any", "attack" if skill in ATTACKS else skill):
        earner = action.actor
    if is_npc(table, earner):
        earner = None
    if earner is None and approved in ("any", "defend"):
        held_off = (
            each.terms.target
            for each in action.per_target
            if each.stance.actively_defended and (each.margin or 0) < 0
        )
        earner = next((who for who in held_off if not is_npc(table, who)), None)
    if earner == action.earner:
        return table, action
    table, action = take_back_card(table, action)  # a card or a ruling has turned the outcome
    if earner is None or action.card_kept:
        return table, action
    return earning.earn(table, earner, action.id), action.but(earner=earner)


def take_back_card(table: Torg, action: Attempt) -> tuple[Torg, Attempt]:
    who = action.earner
    if who is None:
        return table, action
    if taken := earning.take_back(table, who, action.id):
        return taken, action.but(earner=None)
    text = f"{table.name(who)} has had the use of the card that it earned, so it earns no other."
    return table.say(text, about=[who]), action.but(earner=None, card_kept=True)


def _strike(table: Torg, action: Attempt) -> tuple[Torg, int | None]:
    """Open the blow that a hit deals, if it deals one."""
    terms, damage = action.terms, action.damage
    if terms.target is None or damage is None:
        return table, None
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
        role = Role.NEWS if action.volley is None else Role.STEP
        return table.say(text, about=[terms.target], role=role), None
    blow = Blow(
        id=table.next_id,
        victim=terms.target,
        effects=effects,
        source=f"{table.name(action.actor)}’s {terms.skill}",
        attacker=action.actor,
        working=" ".join(filter(None, parts)),
        entries=tuple(rolled.entry for rolled in action.rolls),
        forced=terms.forced or terms.stepwise,
    )
    return table.with_procedure(blow), blow.id
