"""Putting damage on a sheet, taking it off, and choosing what to resist."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product

from games.fields import Field, Flag, Group, Layout, Number, Values
from games.results import Role
from games.torg.damage import MOST, SHOCK_PACKET, Damage, Effects
from games.torg.damage_record import FATIGUE, DamageRecord, Fatigue, Hit, Rise, Step
from games.torg.drama import deck
from games.torg.table import GM_ONLY, Torg, change_sheet, is_known, tell


def effects_fields(initial: Effects, within: Effects | None = None) -> Layout:
    """Ask for some effects: any, or only those among `within`. Only a 0 may be left blank."""
    limit = Effects(wounds=MOST, knockdown=True, k=True, o=True, shock=MOST)
    limit = limit if within is None else within
    numbers: list[Field] = [
        Number(name, name.title(), high=most, initial=shown, required=shown > 0)
        for name, shown, most in (
            ("wounds", initial.wounds, limit.wounds),
            ("shock", initial.shock, limit.shock),
        )
        if most
    ]
    marks: list[Field] = [
        Flag(name, name.title(), initial=getattr(initial, name))
        for name in ("knockdown", "k", "o")
        if getattr(limit, name)
    ]
    return [Group("", fields, layout="row") for fields in (numbers, marks) if fields]


def read_effects(values: Values) -> Effects:
    return Effects(
        wounds=values.number("wounds"),
        knockdown=values.flag("knockdown"),
        k=values.flag("k"),
        o=values.flag("o"),
        shock=values.number("shock"),
    )


def _record(table: Torg, who: int) -> DamageRecord:
    sheet = table.sheet(who)
    return sheet.damage_record.brought_to(sheet.damage)


def apply(table: Torg, who: int, step: Step) -> Torg:
    """The one way that the rules change damage, so that the record is whole."""
    damage = step.applied(table.sheet(who).damage)
    return _set(table, who, damage, _record(table, who).adding(step))


def take_back(table: Torg, who: int, wanted: Callable[[Step], bool]) -> Torg:
    """Leave the damage as it would be without the last such step."""
    record = _record(table, who)
    key = record.last(wanted)
    return table if key is None else _replay(table, who, record.without(key))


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
    for key in record.needless_rises(table.party.beat):
        table, record = deck.give_action_back(table, who), record.without(key)
    return _set(table, who, record.replayed(), record, after_all=True)


def _set(
    table: Torg, who: int, damage: Damage, record: DamageRecord, *, after_all: bool = False
) -> Torg:
    """Change a character's damage, and say what the others see happen."""
    before, name, settings = table.sheet(who), table.name(who), table.settings
    table = change_sheet(table, who, damage=damage, damage_record=record.to_keep())
    after = table.sheet(who)
    if after.in_peril(settings) and not before.in_peril(settings) and not after.dying(settings):
        table = tell(table, who, f"{name} is in mortal peril.")
    was, now = before.plight(settings), after.plight(settings)
    if was == now:
        return table
    if was == "dead" or (was and after_all):
        news = f"is not {was} after all{now and f', but {now}'}"
    elif before.helpless(settings) and not after.helpless(settings):
        news = "comes round"
    else:
        news = f"is {now or 'back on their feet'}"
    return table.say(f"{name} {news}.", None if is_known(table, who) else GM_ONLY, about=[who])


def inflict(
    table: Torg, who: int, effects: Effects, blow: int | None = None, *, role: Role = Role.NEWS
) -> Torg:
    sheet = table.sheet(who)
    lethal = None if sheet.stormer else table.settings.ord_death
    table = tell(table, who, f"{table.name(who)} takes {effects.against(sheet.damage)}.", role=role)
    return apply(table, who, Hit(effects=effects, lethal=lethal, blow=blow))


def tire(table: Torg, who: int) -> Torg:
    sheet, settings = table.sheet(who), table.settings
    step = Fatigue(toughness=sheet.toughness, death=sheet.death_at(settings), beat=table.party.beat)
    if step.awake(sheet.damage):
        table = tell(table, who, f"{table.name(who)} takes {FATIGUE}.")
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

    choices = []
    for wounds, knockdown, k, o in product(
        range(min(effects.wounds, most) + 1),
        *({False, present} for present in (effects.knockdown, effects.k, effects.o)),
    ):
        chosen = Effects(wounds=wounds, knockdown=bool(knockdown), k=bool(k), o=bool(o))
        if (spare := most - chosen.cost) >= 0:
            choices.append(chosen.but(shock=min(effects.shock, spare * SHOCK_PACKET)))
    return min(choices, key=lambda resisted: (harm(resisted), -resisted.cost))
