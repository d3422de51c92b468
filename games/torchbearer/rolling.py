"""Locking a pool and rolling it."""

from collections.abc import Iterator, Sequence

from games import dice as notation
from games.core import Dice, Offer, Preview, Secret
from games.fields import Values
from games.results import Role
from games.torchbearer import helping, picks, pool, recovery, traits
from games.torchbearer.attempt import Pool
from games.torchbearer.bout import Rolling, Side
from games.torchbearer.receipts import receipt
from games.torchbearer.state import Phase, Table, cannot_act, living
from games.words import successes

_STEPS_SHOWN = 5


def odds(
    dice: Pool, ob: int | None, steps: Sequence[str] = (), faces: Sequence[int] = ()
) -> list[tuple[str, float]]:
    """The chance to pass; or, with no Ob worth the name, of each likely number of successes."""

    def chance(target: int) -> float:
        return notation.odds(notation.parse(" ".join([dice.notation(target), *steps])), faces)

    if ob:
        return [(f"to pass Ob {ob}", chance(ob))]
    likely = sum(face >= 4 for face in faces) + 1 if faces else dice.dice // 2 - 1
    lowest = max(1, likely - dice.minus)
    chances = [(target, chance(target)) for target in range(lowest, lowest + _STEPS_SHOWN)]
    return [(f"for {successes(target)} or more", each) for target, each in chances if each]


def _locked(side: Side, values: Values) -> Side:
    side = helping.settle(side)
    chosen = picks.read(values)
    side = side.but(picks=chosen, pool=pool.build(side, chosen), asked=())
    table = side.table if side.npc else picks.pay(side)
    return side.but(table, paid=receipt(side.table, table))


def _ready(side: Side, values: Values) -> Side:
    """Locked, with any dice that the opponent's trait has given."""
    side = side if side.attempt.pool else _locked(side, values)
    if side.bout.owes_gift(side.index):
        return side.but(pool=pool.with_gift(side.attempt.locked), gifted=True)
    return side


def preview(side: Side, values: Values) -> Preview:
    ready = _ready(side, values)
    attempt = ready.attempt
    lines = [attempt.locked.working]
    lines += [line.text for line in ready.table.lines[len(side.table.lines) :]]
    steps = ["reroll6"] if attempt.terms.free_sixes else []
    if steps:
        lines.append("You may re-roll 6s for free, and the odds count that.")
    return Preview(lines, odds(attempt.locked, attempt.open_ob, steps))


def roll(side: Side, values: Values, dice: Dice) -> Table:
    traits.require_narration(values)
    side = _throw(_ready(side, values), dice)
    foe = None if side.npc else unattended(side.table, side.owner)
    return roll_unattended(foe, dice) if foe else side.table


def _throw(side: Side, dice: Dice) -> Side:
    attempt, built = side.attempt, side.attempt.locked
    # An NPC may roll ahead, sealed, so that the player can roll, compare and spend in one visit.
    sealed = side.opponent is not None and side.opponent.attempt.pool is None and side.npc
    rolled = dice.roll(
        built.notation(attempt.open_ob),
        label=f"{side.name}: {attempt.terms.skill}",
        working=built.working,
        lenders=side.lenders,
        secret=Secret() if sealed or attempt.terms.secret else None,
    )
    table = side.table
    if sealed:  # a post that players cannot see would never show them the dice
        line = f"{side.name} has rolled, and the dice stay sealed until the other side does."
        table = table.say(line, about=[side.who.id], role=Role.STEP)
    return side.but(table, rolled=rolled, sealed=sealed, lights_lit=table.party.lights_lit)


def unattended(table: Table, owner: Rolling) -> Side | None:
    """The NPC that has dice to roll, if the GM has left them to the players."""
    for side in owner.sides(table):
        due = not side.attempt.rolled or side.bout.owes_gift(side.index)
        if due and side.attempt.terms.unattended and not cannot_act(side.who):
            return side
    return None


def roll_unattended(side: Side, dice: Dice) -> Table:
    if side.attempt.rolled:
        return _roll_gift(side, dice)
    return _throw(_ready(side, Values({})), dice).table


def offers(side: Side) -> Iterator[Offer]:
    attempt = side.attempt
    if attempt.who is None:
        rival = side.opponent.attempt.who if side.opponent else None
        for who in living(side.table):
            if who.id != rival:
                yield _offer(side.but(who=who.id), volunteer=True)
    elif not attempt.rolled:
        yield _offer(side)
    elif side.bout.owes_gift(side.index):
        yield _gift(side)


def _offer(side: Side, *, volunteer: bool = False) -> Offer:
    attempt, skill = side.attempt, side.attempt.terms.skill
    other = side.opponent
    early = other is not None and not (other.attempt.pool or other.npc or side.npc)
    blocked = cannot_act(side.who) or _cannot_pay(side)
    if other and other.attempt.who is not None and not (blocked or other.attempt.rolled):
        blocked = cannot_act(other.who)
    if attempt.terms.recovers and not blocked:
        blocked = recovery.forbidden(side.table, side.who.id, attempt.terms.recovers)
    if early and attempt.pool:
        blocked = "Both sides lock their pools before either rolls."

    def lock(values: Values, _: Dice) -> Table:
        traits.require_narration(values)
        locked = _locked(side, values)
        built = locked.attempt.locked  # its working names the helpers
        return locked.table.say(
            f"{side.name} locks a pool: {built.working}.",
            about=[side.who.id, *built.helpers],
            role=Role.STEP,
        )

    locks = early and not attempt.pool
    task = f"lock a pool for {skill}" if locks else f"roll {skill}"
    task = f"volunteer and {task}" if volunteer else task
    unset = attempt.terms.ob is None and not side.bout.versus
    idle = blocked or unset or attempt.terms.unattended or (volunteer and side.who.away)
    return Offer(
        "lock" if locks else "roll",
        task[0].upper() + task[1:],
        lock if locks else lambda values, dice: roll(side, values, dice),
        by=side.who.id,
        fields=() if attempt.pool else picks.fields(side),
        preview=lambda values: preview(side, values),
        hint="You can roll now, or wait for the GM’s Ob." if unset else _hint(side),
        blocked=blocked,
        waiting="" if idle else task,
        primary=not (blocked or unset),
        rolls=not locks,
        prose="What happens?" if side.npc else "What do you do?",
    )


def _costs_check(side: Side) -> bool:
    attempt = side.attempt
    return side.table.party.phase is Phase.CAMP and not (attempt.terms.free or attempt.pool)


def _cannot_pay(side: Side) -> str:
    sheet = side.who.sheet
    if not _costs_check(side) or sheet.checks or sheet.has_free_instinct:
        return ""
    return f"In camp this costs a check, and {side.name} has none. An ally can give one."


def _hint(side: Side) -> str:
    if side.attempt.terms.unattended:
        return "If you leave it, the players’ next roll brings these dice with it."
    if not _costs_check(side):
        return ""
    return f"Unless it is an instinct, this costs a check. {side.name} has {side.who.sheet.checks}."


def _roll_gift(side: Side, dice: Dice) -> Table:
    rolled = dice.roll(f"{pool.GIFT}D", label=f"{side.name}: dice from the opponent’s trait")
    return side.but(gift=rolled, gifted=True).table


def _gift(side: Side) -> Offer:
    return Offer(
        "roll",
        f"Roll the {pool.GIFT}D from the opponent’s trait",
        lambda _, dice: _roll_gift(side, dice),
        by=side.who.id,
        blocked=cannot_act(side.who),
        waiting="" if cannot_act(side.who) else f"roll {pool.GIFT} more dice",
        primary=True,
        rolls=True,
    )
