"""Candles, torches and lanterns."""

from collections.abc import Iterator

from games.core import Dice, Offer, Place
from games.fields import Choice, Number, Option, Values, fold
from games.references import Who
from games.torchbearer.deeds import recorded
from games.torchbearer.light_sources import SOURCES, SourceName
from games.torchbearer.light_sources import Source as Source
from games.torchbearer.state import Character, Light, Phase, Table, living, named
from games.words import count

_KINDS = [Option(kind, f"A {kind}: {source.turns} turns") for kind, source in SOURCES.items()]
_REMEMBERED = 8  # turns for which a spent light can still be brought back


def describe(table: Table, light: Light) -> str:
    return f"{table.name(light.bearer)}’s {light.kind}" if light.bearer else f"The {light.kind}"


def _bearer(light: Light) -> list[int]:
    return [light.bearer] if light.bearer else []


def burn(table: Table, lit: int | None = None) -> Table:
    """`lit` is how many the party had lit when the turn's dice fell. Later ones missed it."""
    lights = []
    for light in table.party.lights:
        burns = lit is None or light.number <= lit
        if burns and light.left == 1:
            table = table.say(f"{describe(table, light)} goes out.", about=_bearer(light))
        lights.append(light.but(left=light.left - burns))
    return _with_lights(table, *(each for each in lights if each.left > -_REMEMBERED))


def unburn(table: Table) -> Table:
    lights = (
        each.but(left=min(each.left + 1, max(each.ruled, SOURCES[each.kind].turns)))
        for each in table.party.lights
    )
    return _with_lights(table, *lights)


def _with_lights(table: Table, *lights: Light) -> Table:
    return table.with_party(table.party.but(lights=lights))


@recorded("light", lambda *_: ["lights", "lights_lit"])
def _lit(table: Table, kind: SourceName, bearer: Who | None) -> Table:
    number = table.party.lights_lit + 1
    light = Light(kind=kind, bearer=bearer, left=SOURCES[kind].turns, number=number)
    table = table.with_party(table.party.but(lights_lit=number))
    table = _with_lights(table, *table.party.lights, light)
    return table.say(
        f"{describe(table, light)} is lit, for {light.left} turns.", about=_bearer(light)
    )


def offers(table: Table) -> Iterator[Offer]:
    if table.party.phase is Phase.TOWN:
        return
    for who in living(table):
        yield from _light_own(table, who)
    yield Offer(
        "light",
        "Add a light",
        lambda values, _: _lit(table, values.text("kind"), values.maybe_number("bearer")),
        fields=[
            Choice("kind", "Light", _KINDS),
            Choice("bearer", "Carried by", [*named(living(table)), Option("", "Nobody")]),
        ],
        hint="This takes nothing from anyone’s inventory.",
        place=Place.STATUS,
    )
    if any(light.left > 0 for light in table.party.lights):
        yield _trim(table)


def _light_own(table: Table, who: Character) -> Iterator[Offer]:
    carried = {name: set(fold(name).replace(",", " ").split()) for name in who.sheet.carried}
    fuel = {
        kind: next((name for name, words in carried.items() if words & source.fuels), "")
        for kind, source in SOURCES.items()
    }

    if not any(fuel.values()):
        return

    def run(values: Values, _: Dice) -> Table:
        kind = values.text("kind")
        return _lit(table.with_sheet(who.id, who.sheet.stocked(fuel[kind], -1)), kind, who.id)

    lacking = f"{who.name} carries no "
    options = [
        Option(o.value, o.label, "" if fuel[o.value] else f"{lacking}{min(source.fuels)}.")
        for o, source in zip(_KINDS, SOURCES.values(), strict=True)
    ]
    yield Offer(
        "light",
        "Strike a light",
        run,
        by=who.id,
        fields=[Choice("kind", "Light", options, hint="It uses up one from your inventory.")],
        place=Place.STATUS,
    )


@recorded("trim", lambda *_: ["lights"])
def _trimmed(table: Table, place: int, number: int, left: int) -> Table:
    lights = list(table.party.lights)
    # Lights from before they were numbered are all 0, and only their place tells them apart.
    places = [n for n, each in enumerate(lights) if each.number == number and each.left > 0]
    if places:
        place = place if place in places else places[0]
        lights[place : place + 1] = [lights[place].but(left=left, ruled=left)] if left else []
    return _with_lights(table, *lights)


def _trim(table: Table) -> Offer:
    lights = table.party.lights

    def run(values: Values, _: Dice) -> Table:
        place, left = values.number("light"), values.number("left")
        change = f"has {count(left, 'turn')} left" if left else "goes out"
        after = _trimmed(table, place, lights[place].number, left)
        return after.say(
            f"{describe(table, lights[place])} {change}, by the GM’s ruling.",
            about=_bearer(lights[place]),
        )

    options = [
        Option(str(place), f"{describe(table, light)} ({light.left} left)")
        for place, light in enumerate(lights)
        if light.left > 0
    ]
    return Offer(
        "trim",
        "Put out or change a light",
        run,
        fields=[
            Choice("light", "Light", options),
            Number("left", "Turns left", high=20, initial=0, hint="0 puts it out."),
        ],
        place=Place.STATUS,
        rare=True,
    )
