"""How an active defence, which is an action of its own, bears on the attacks that meet it."""

from collections.abc import Iterator
from dataclasses import replace

from games.core import Offer
from games.torg.action.attempt import Attempt, Guard, Terms
from games.torg.table import Torg


def _actions(table: Torg) -> list[Attempt]:
    found = (each for _, each in sorted(table.procedures.items()))
    return [each for each in found if isinstance(each, Attempt)]


def _guards(defence: Terms, attack: Terms) -> bool:
    aimed = defence.who in attack.targets and attack.defence == defence.skill
    return defence.defending and aimed and not attack.defending


def meets(attack: Attempt, defence: Attempt) -> bool:
    return any(_meets(each, defence) for each in attack.per_target)


def _meets(attack: Attempt, defence: Attempt) -> bool:
    footing = attack.footing
    if footing is None or not _guards(defence.terms, attack.terms):
        return False
    if footing.defended_by is not None:
        return footing.defended_by == defence.id
    # An older release did not say which defence it was.
    return footing.actively_defended and footing.beat == (defence.footing or footing).beat


def attacks_on(table: Torg, defence: Attempt) -> list[Attempt]:
    return [attack for attack in _actions(table) if meets(attack, defence)]


def facing(table: Torg, defence: Attempt) -> tuple[int, ...]:
    """The attacks that were called before it, rolled or not."""
    aimed = [each for each in _actions(table) if _guards(defence.terms, each.terms)]
    return tuple(sorted({*defence.facing, *(each.id for each in aimed if not each.done)}))


def to_be_rolled(table: Torg, attack: Terms) -> int | None:
    """A defence against this attack that has been called for, and awaits its die."""
    called = (each for each in _actions(table) if not (each.done or each.rolls))
    return next((each.id for each in called if _guards(each.terms, attack)), None)


def refooted(table: Torg, attack: Attempt, defence: Attempt) -> Attempt:
    """The attack against that defence as it stands: the passive one, if it has no roll."""
    passive = attack.stance.others.get(defence.actor, attack.stance).passive
    if passive is None:
        passive = table.sheet(defence.actor).value(defence.terms.skill).value
    guard = Guard(
        defence=max(0, defence.total) if defence.live else passive,
        passive=passive,
        actively_defended=defence.live,
        defended_by=defence.id,
    )
    return attack.with_guard(defence.actor, guard)


def brought_up_to_date(table: Torg, attack: Attempt) -> Attempt:
    """For an attack that is not on the table itself, and so is not told of a defence's changes."""
    for defence in _actions(table):
        if meets(attack, defence):
            attack = refooted(table, attack, defence)
    return attack


def unfinished(table: Torg, attack: Attempt) -> Attempt | None:
    """The defence that its judgement must wait for. After a void, only one that was invited."""
    if attack.terms.difficulty is not None:
        return None
    for defence in _actions(table):
        awaited = defence.rolls or attack.invited or not defence.voided
        if awaited and not defence.done and meets(attack, defence):
            return defence
    return None


def offers(table: Torg, attack: Attempt) -> Iterator[Offer]:
    """Whoever the defence waits for, the attack waits for too."""
    defence = unfinished(table, attack)
    for offer in defence.offers(table) if defence else ():
        if offer.waiting:
            defender = offer.by in attack.terms.targets
            yield replace(
                offer,
                key=f"defence_{offer.key}",
                label=f"The defence: {offer.label}",
                waiting="finish the defence" if defender else f"{offer.waiting} (the defence)",
                primary=False,
            )
