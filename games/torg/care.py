"""The GM's offers about one character: blows, healing, and an NPC's coming and going."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from games.core import Dice, Offer, Place
from games.fields import Flag, Group, Number, Text, Values
from games.refusal import Refusal
from games.results import Role
from games.torg import harm, possibilities, squads
from games.torg.blow import Blow
from games.torg.blows import changing, death
from games.torg.damage import Effects, from_table
from games.torg.damage_record import Heal, Hit
from games.torg.table import Someone, Torg, dismiss, introduce, is_known, tell
from games.words import because

_BLOW = (
    Text("source", "From what"),
    *harm.effects_fields(Effects()),
    Group(
        "Or from the table",
        [
            Number(
                "total",
                "Damage value plus bonus",
                high=199,
                required=False,
                hint="Toughness and armour are taken off.",
            )
        ],
        folded=True,
    ),
)
_REVIVE = Flag("revive", "Not dead after all")


def offers(table: Torg, who: Someone) -> Iterator[Offer]:
    offer = partial(Offer, about=who.id, place=Place.CHARACTER)
    if who.sheet.stormer:
        yield possibilities.award_offer(table, who)
    if not who.present:
        return
    yield offer(
        "damage",
        "Enter a blow",
        partial(_strike, table, who),
        fields=_BLOW,
        prose="What happens?" if is_known(table, who.id) else "",
    )
    damage = who.sheet.damage
    if damage.carried or damage.dead:
        revive = [_REVIVE] if damage.dead else []
        yield offer(
            "heal",
            "Heal",
            partial(_heal, table, who),
            fields=[*harm.effects_fields(Effects(), damage.carried), *revive],
            hint="Choose what to take off.",
        )
    yield from changing.character_offers(table, who)
    if changing.unruled_death(table, who.id) and is_known(table, who.id):  # as by an edit
        for each in death.offers(table, who.id):
            yield replace(each, about=who.id, waiting="", primary=True, place=Place.STATUS)
    if not is_known(table, who.id):
        yield offer(
            "introduce",
            "Bring into the scene",
            lambda values, dice: introduce(table, who.id),
            hint="Players can then see the name, and choose it as a target.",
        )
    elif who.npc:
        yield offer("dismiss", "Take out of the scene", partial(_dismiss, table, who))
    if who.squad:
        yield from squads.offers(table, who)


def _dismiss(table: Torg, who: Someone, values: Values, dice: Dice) -> Torg:
    return dismiss(table, who.id).say(f"{who.name} leaves the scene.", about=[who.id])


def _strike(table: Torg, who: Someone, values: Values, dice: Dice) -> Torg:
    effects, total, sheet = harm.read_effects(values), values.maybe_number("total"), who.sheet
    if bool(effects) == (total is not None):
        raise Refusal("Give either the blow’s effects or its damage value.")
    working = ""
    if total is not None:
        points = total - sheet.toughness - sheet.armour
        effects = from_table(points, stormer=sheet.stormer)
        working = f"Damage {total} − Toughness and armour {total - points} = {points} points"
    if not effects:
        raise Refusal(f"{working}, which does {who.name} no harm.", "total")
    source = values.text("source")
    text = because(f"The GM deals {who.name} a blow", source)
    if not is_known(table, who.id):  # a pending blow would show the players the name
        return harm.inflict(tell(table, who.id, text, role=Role.STEP), who.id, Hit(effects=effects))
    blow = Blow(id=table.next_id, victim=who.id, effects=effects, source=source, working=working)
    blow = blow.but(forced=values.stepwise)
    return table.with_procedure(blow).say(text, about=[who.id], role=Role.STEP)


def _heal(table: Torg, who: Someone, values: Values, dice: Dice) -> Torg:
    healed, revived = harm.read_effects(values), values.flag("revive")
    if not (healed or revived):
        raise Refusal("Choose something to heal.")
    if healed:
        table = tell(table, who.id, f"{who.name} is healed of {healed}.")
    survivable = who.sheet.death_at(table.settings) - 1 if revived else None
    return harm.apply(table, who.id, Heal(effects=healed, revived_at=survivable))
