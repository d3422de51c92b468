"""Putting damage on a sheet, taking it off, and choosing what to resist."""

from functools import lru_cache
from itertools import product

from games.fields import Field, Flag, Group, Layout, Number, Values
from games.torg.damage import MOST, SHOCK_PACKET, Damage, Effects
from games.torg.table import GM_ONLY, Torg, change_sheet, is_known, tell


def effects_fields(initial: Effects, within: Effects | None = None) -> Layout:
    """Ask for some effects: any, or only those among `within`."""
    limit = Effects(wounds=MOST, knockdown=True, k=True, o=True, shock=MOST)
    limit = limit if within is None else within
    numbers: list[Field] = [
        Number(name, name.title(), high=most, initial=getattr(initial, name), required=False)
        for name, most in (("wounds", limit.wounds), ("shock", limit.shock))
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


def set_damage(table: Torg, who: int, damage: Damage) -> Torg:
    """Change a character's damage, and say what the others see happen."""
    before, name, settings = table.sheet(who), table.name(who), table.settings
    table = change_sheet(table, who, damage=damage)
    after = table.sheet(who)
    if after.in_peril(settings) and not before.in_peril(settings) and not after.dying(settings):
        table = tell(table, who, f"{name} is in mortal peril.")
    was, now = before.plight(settings), after.plight(settings)
    if was == now:
        return table
    if before.helpless(settings) and not after.helpless(settings):
        news = "comes round"
    else:
        news = f"is {now or 'back on their feet'}"
    return table.say(f"{name} {news}.", None if is_known(table, who) else GM_ONLY, about=[who])


def inflict(table: Torg, who: int, effects: Effects) -> Torg:
    sheet = table.sheet(who)
    damage = sheet.damage.taking(effects)
    if effects.wounds and not sheet.stormer and damage.wounds >= table.settings.ord_death:
        damage = damage.but(dead=True)
    table = tell(table, who, f"{table.name(who)} takes {effects.against(sheet.damage)}.")
    return set_damage(table, who, damage)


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
