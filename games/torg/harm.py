"""Putting damage on a sheet, taking it off, and choosing what to resist."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import product

from games.fields import Field, Flag, Group, Layout, Number, Values
from games.results import Role
from games.torg.damage import MOST, SHOCK_PACKET, Damage, Effects
from games.torg.damage_record import FATIGUE, DamageRecord, Fatigue, Hit, Rise, Step
from games.torg.drama import deck
from games.torg.table import GM_ONLY, Torg, change_sheet, is_known, is_npc, tell


def effects_fields(initial: Effects, within: Effects | None = None, prefix: str = "") -> Layout:
    """Ask for some effects: any, or only those among `within`. Only a 0 may be left blank."""
    limit = Effects(wounds=MOST, knockdown=True, k=True, o=True, shock=MOST)
    limit = limit if within is None else within
    numbers: list[Field] = [
        Number(prefix + name, name.title(), high=most, initial=shown, required=shown > 0)
        for name, shown, most in (
            ("wounds", initial.wounds, limit.wounds),
            ("shock", initial.shock, limit.shock),
        )
        if most
    ]
    marks: list[Field] = [
        Flag(prefix + name, name.title(), initial=getattr(initial, name))
        for name in ("knockdown", "k", "o")
        if getattr(limit, name)
    ]
    return [Group("", fields, layout="row") for fields in (numbers, marks) if fields]


def read_effects(values: Values, prefix: str = "") -> Effects:
    return Effects(
        wounds=values.number(f"{prefix}wounds"),
        knockdown=values.flag(f"{prefix}knockdown"),
        k=values.flag(f"{prefix}k"),
        o=values.flag(f"{prefix}o"),
        shock=values.number(f"{prefix}shock"),
    )


def left_of(effects: Effects, damage: Damage, resisted: Effects) -> Effects:
    """A K/O that is not resisted stays open, in case the K before it is voided."""
    left = effects.against(damage).less(resisted)
    if effects.k_or_o and (left.k or left.o):
        return left.but(k=False, o=False, k_or_o=True)
    return left


def summed(landed: Iterable[Effects]) -> Effects:
    total = Damage()
    for effects in landed:
        total = total.taking(effects)
    return total.carried


def as_outcome(taken: Effects, plight: str, resisted: bool) -> str:
    """For a line in the story. That a knockdown knocks down goes without saying."""
    words = f"{'resisted, to ' if resisted else ''}{taken or 'no harm'}"
    return words if plight in ("", "knocked down") else f"{words}; {plight}"


def new_plight(table: Torg, who: int, was: str) -> str:
    """What the table has just seen become of them."""
    now = table.sheet(who).plight(table.settings)
    return now if now != was and is_known(table, who) else ""


def tell_of_change(table: Torg, who: int, old: Effects, new: Effects) -> Torg:
    text = f"The GM changes the blow to {table.name(who)}"
    if is_npc(table, who) and is_known(table, who):
        table = table.say(f"{text}.", about=[who])
    return tell(table, who, f"{text} from {old} to {new}.")


def _record(table: Torg, who: int) -> DamageRecord:
    sheet = table.sheet(who)
    return sheet.damage_record.brought_to(sheet.damage)


def apply(table: Torg, who: int, step: Step, role: Role = Role.NEWS) -> Torg:
    """The one way that the rules change damage, so that the record is whole."""
    damage = step.applied(table.sheet(who).damage)
    return _set(table, who, damage, _record(table, who).adding(step), role=role)


def take_back(table: Torg, who: int, wanted: Callable[[Step], bool]) -> Torg:
    """Leave the damage as it would be without the last such step."""
    record = _record(table, who)
    key = record.last(wanted)
    return table if key is None else _replay(table, who, record.without(key))


def redo(table: Torg, who: int, blow: int, effects: Effects | None) -> Torg:
    """Leave the damage as it would be had that blow done these effects, or never landed."""
    record = _record(table, who)
    steps = {}
    for key, step in record.in_order():
        if not (isinstance(step, Hit) and step.blow == blow):
            steps[key] = step
        elif effects is not None:
            steps[key] = step.but(effects=effects)
    return _replay(table, who, record.but(steps=steps))


def take_back_unrecorded(table: Torg, who: int, effects: Effects, before: Damage) -> Torg:
    """A blow that landed under an older release, and so before anything in the record."""
    record, settings = _record(table, who), table.settings
    start = record.start
    damage = start.healing(effects.but(knockdown=effects.knockdown and not before.down))
    if not before.dead and damage.wounds < table.sheet(who).death_at(settings):
        damage = damage.but(dead=False)
    # A mark that the blow restarted has aged by as much as the new one has.
    if effects.k and start.k_age is not None:
        damage = damage.but(k_age=before.after(start.k_age, settings).k_age)
    if effects.o and start.o_age is not None:
        damage = damage.but(o_age=before.after(start.o_age, settings).o_age)
    return _replay(table, who, record.but(start=damage))


def _replay(table: Torg, who: int, record: DamageRecord) -> Torg:
    for key in _record(table, who).deaths_by_blows() - record.deaths_by_blows():
        record = record.without(key)
    for key in record.needless_rises(table.party.beat):
        table, record = deck.give_action_back(table, who), record.without(key)
    return _set(table, who, record.replayed(), record, after_all=True)


def _set(
    table: Torg,
    who: int,
    damage: Damage,
    record: DamageRecord,
    *,
    after_all: bool = False,
    role: Role = Role.NEWS,
) -> Torg:
    """Change a character's damage, and say what the others see happen."""
    before, name, settings = table.sheet(who), table.name(who), table.settings
    table = change_sheet(table, who, damage=damage, damage_record=record.to_keep())
    after = table.sheet(who)
    peril_role = role if is_npc(table, who) else Role.NEWS  # no result tells a player of it
    if after.in_peril(settings) and not before.in_peril(settings) and not after.dying(settings):
        table = tell(table, who, f"{name} is in mortal peril.", role=peril_role)
    was, now = before.plight(settings), after.plight(settings)
    if was == now:
        return table
    if was == "dead" or (was and after_all):
        news = f"is not {was} after all{now and f', but {now}'}"
    elif before.helpless(settings) and not after.helpless(settings):
        news = "comes round"
    else:
        news = f"is {now or 'back on their feet'}"
    return table.say(
        f"{name} {news}.", None if is_known(table, who) else GM_ONLY, about=[who], role=role
    )


def inflict(
    table: Torg, who: int, hit: Hit, *, role: Role = Role.NEWS, plight_role: Role = Role.NEWS
) -> Torg:
    sheet = table.sheet(who)
    lethal = None if sheet.stormer else table.settings.ord_death
    table = tell(
        table, who, f"{table.name(who)} takes {hit.effects.against(sheet.damage)}.", role=role
    )
    return apply(table, who, hit.but(lethal=lethal), plight_role)


def tire(table: Torg, who: int) -> Torg:
    sheet, settings = table.sheet(who), table.settings
    step = Fatigue(toughness=sheet.toughness, death=sheet.death_at(settings), beat=table.party.beat)
    if step.awake(sheet.damage):
        table = tell(table, who, f"{table.name(who)} takes {FATIGUE}.", role=Role.STEP)
    return apply(table, who, step)


def untire(table: Torg, who: int) -> Torg:
    beat = table.party.beat
    rested = take_back(table, who, lambda step: isinstance(step, Fatigue) and step.beat == beat)
    if rested.sheet(who).damage == table.sheet(who).damage:
        return rested
    return tell(rested, who, f"{table.name(who)} sheds the shock of that fatigue.")


def rise(table: Torg, who: int, beat: int | None = None) -> Torg:
    sheet = table.sheet(who)
    step = Rise(toughness=sheet.toughness, death=sheet.death_at(table.settings), beat=beat)
    return apply(table, who, step) if sheet.damage.down else table


def best_resistance(table: Torg, who: int, effects: Effects) -> Effects:
    sheet, settings = table.sheet(who), table.settings
    return _best(
        effects, sheet.damage, sheet.toughness, sheet.death_at(settings), settings.resisted
    )


@lru_cache(maxsize=256)
def _best(effects: Effects, damage: Damage, toughness: int, death: int, most: int) -> Effects:
    """Stay alive, then stay awake, then shed what lasts longest."""

    def harm(resisted: Effects) -> tuple[int, ...]:
        left = damage.taking(effects.less(resisted))
        dying, out = left.wounds >= death, left.knocked_out(toughness)
        return dying, out, left.wounds, left.down, left.has_k, left.shock, left.has_o

    return min(resistances(effects, most), key=lambda resisted: (harm(resisted), -resisted.cost))


@lru_cache(maxsize=256)
def resistances(effects: Effects, most: int) -> tuple[Effects, ...]:
    """All that one possibility could resist, with whatever it has to spare going on shock."""
    choices = []
    for wounds, knockdown, k, o in product(
        range(min(effects.wounds, most) + 1),
        *({False, present} for present in (effects.knockdown, effects.k, effects.o)),
    ):
        chosen = Effects(wounds=wounds, knockdown=bool(knockdown), k=bool(k), o=bool(o))
        if (spare := most - chosen.cost) >= 0:
            choices.append(chosen.but(shock=min(effects.shock, spare * SHOCK_PACKET)))
    return tuple(choices)
