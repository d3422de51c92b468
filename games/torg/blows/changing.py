"""The GM's second thoughts about a blow that has landed. The roll that dealt it stands."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from games.core import Dice, Offer, Place
from games.fields import Choices, Group, Later, Layout, Option, Values
from games.refusal import Refusal
from games.torg import harm
from games.torg.blow import Blow
from games.torg.blows.several import SeveralBlows
from games.torg.damage import Effects
from games.torg.table import GM_ONLY, Someone, Torg, in_scene, is_known

MOST_LISTED = 8
_HINT = (
    f"The latest {MOST_LISTED} at most. Later damage is worked out again. "
    "The roll stands, and whatever was spent on the blow stays spent."
)


class Landed(NamedTuple):
    blow: int
    victim: int
    beat: int
    source: str
    effects: Effects

    @property
    def prefix(self) -> str:
        return f"blow_{self.blow}_"


def _landed(victims: Sequence[Someone]) -> list[Landed]:
    """The latest first."""
    found = [
        Landed(hit.blow, who.id, hit.beat, hit.source, due)
        for who in victims
        for hit, due in who.sheet.damage_record.hits()
        if due and hit.blow is not None and hit.beat is not None
    ]
    return sorted(found, key=lambda each: -each.blow)


def scene_offers(table: Torg) -> Iterator[Offer]:
    """For NPCs' blows of this round and the last, since time is often moved on at once."""
    npcs = [who for who in in_scene(table) if who.npc]
    recent = [each for each in _landed(npcs) if each.beat >= table.party.beat - 1]
    if not recent:
        return
    yield _offer(table, recent, None)
    last = recent[0]
    if last.beat == table.party.beat:
        yield Offer(
            f"take_back_{last.blow}",  # so that a stale page takes back no later blow
            f"Take back the blow to {table.name(last.victim)}",
            lambda values, dice: _take_back(table, last),
            hint=f"It did {last.effects}. The roll stands.",
            place=Place.STATUS,
        )


def character_offers(table: Torg, who: Someone) -> Iterator[Offer]:
    if blows := _landed([who]):
        yield _offer(table, blows, who.id)


def _offer(table: Torg, blows: list[Landed], about: int | None) -> Offer:
    latest = blows[:MOST_LISTED]
    return Offer(
        "change_blow",
        "Change a blow",
        partial(_change, table, latest),
        about=about,
        fields=Later(partial(_fields, table, latest)),
        hint=_HINT,
        prose="What really happened?" if about is None else "",
        place=Place.STATUS if about is None else Place.CHARACTER,
        rare=about is not None,
    )


def _fields(table: Torg, blows: list[Landed]) -> Layout:
    def label(each: Landed) -> str:
        return f"{table.name(each.victim)}{each.source and f', from {each.source}'}"

    options = [Option(str(each.blow), f"{label(each)}: {each.effects}") for each in blows]
    changes = (
        Group(
            f"Change the blow to {label(each)}",
            harm.effects_fields(each.effects, prefix=each.prefix),
            folded=len(blows) > 1,
        )
        for each in blows
    )
    return [Choices("blows", "Take back", options=options), *changes]


def _change(table: Torg, blows: list[Landed], values: Values, dice: Dice) -> Torg:
    changed = table
    for each in blows:
        effects, gone = (
            harm.read_effects(values, each.prefix),
            str(each.blow) in values.many("blows"),
        )
        if gone and effects and effects != each.effects:
            name = table.name(each.victim)
            raise Refusal(f"Either take back that blow to {name} or change it, not both.", "blows")
        if gone or not effects:
            changed = _take_back(changed, each)
        elif effects != each.effects:
            changed = harm.tell_of_change(changed, each.victim, each.effects, effects)
            changed = _await_death(
                harm.redo(changed, each.victim, each.blow, effects), each, effects
            )
    if changed is table:
        raise Refusal("Tick a blow to take back, or change its effects.", "blows")
    return changed


def _take_back(table: Torg, blow: Landed) -> Torg:
    who = blow.victim
    text = f"The GM takes back the blow to {table.name(who)}."
    table = table.say(text, None if is_known(table, who) else GM_ONLY, about=[who])
    return harm.redo(table, who, blow.blow, None)


def unruled_death(table: Torg, who: int) -> bool:
    """They are dying, and no blow is asking the GM about it."""
    return table.sheet(who).dying(table.settings) and not any(
        each.victim == who and not each.done and each.stage() == "death"
        for each in table.procedures.values()
        if isinstance(each, Blow | SeveralBlows)
    )


def _await_death(table: Torg, blow: Landed, effects: Effects) -> Torg:
    """A stormer whom the change leaves dying needs the GM's word, as after any other blow."""
    who, sheet = blow.victim, table.sheet(blow.victim)
    if not (unruled_death(table, who) and is_known(table, who)):
        return table
    fatal = Blow(id=table.next_id, victim=who, effects=effects, before=sheet.damage, fatal=True)
    return table.with_procedure(fatal)
