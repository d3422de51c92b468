"""The GM's offers to change a campaign's rules, line by line or by a preset."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from games.core import Offer, Place
from games.fields import Choice, Flag, Group, Number, Option, Value
from games.refusal import Refusal
from games.torg.drama import surplus
from games.torg.settings import BY_THE_BOOK, STANDARD, Settings
from games.torg.table import Torg

_GROUPS: dict[str, list[Number | Flag]] = {
    "Rolling": [
        Flag(
            "limited_rerolls",
            "Ords and the unskilled roll again on 10 only",
            hint="Unskilled ords never do. NPCs’ dice are then sealed, so as to betray no ord.",
        ),
        Flag("floor_ten", "A possibility’s die counts as at least 10"),
    ],
    "Possibilities": [
        Number("allowance", "Pools refill to", high=999),
        Number("cap", "Most spent in a session", required=False, hint="Blank for no cap."),
        Flag("carry_over", "Pools carry over, with no refill"),
        Flag(
            "bluff",
            "Keep the players guessing",
            hint="The GM is asked whether a foe spends, counters or resists, even one who cannot. "
            "It is slower, but no quick answer betrays an ord.",
        ),
    ],
    "Damage": [
        Number("resisted", "Effects that a possibility resists", low=1, high=20),
        Number("peril", "Wounds that put a stormer in peril", low=1, high=20),
        Number("death", "Wounds that kill a stormer", low=1, high=20),
        Number("ord_peril", "Wounds that put an ord in peril", low=1, high=20),
        Number("ord_death", "Wounds that kill an ord", low=1, high=20),
        Number("o_minutes", "Minutes for an O to clear", low=1, high=999),
        Number("k_minutes", "Minutes for a K to clear", low=1, high=999),
    ],
    "The Drama Deck": [
        Flag("drama_deck", "Play with the Drama Deck"),
        Number("hand", "Cards in a hand", low=1, high=10),
    ],
}
_LABELS = {field.name: field.label for fields in _GROUPS.values() for field in fields}
_PRESETS = {"book": BY_THE_BOOK, "default": STANDARD}
_PRESET = Choice(
    "preset",
    "Preset",
    options=(Option("book", "By the book"), Option("default", "The default rules")),
    radio=True,
    hint="It sets who rolls again, a possibility’s die, the effects resisted, a stormer’s "
    "wounds and how soon an O clears.",
)


def _words(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "no limit" if value is None else str(value)


def facts(settings: Settings) -> dict[str, str]:
    return {label: _words(getattr(settings, name)) for name, label in _LABELS.items()}


def offers(table: Torg) -> Iterator[Offer]:
    settings = table.settings
    yield Offer(
        "preset",
        "Use a preset",
        lambda values, dice: _change(table, _PRESETS[values.text("preset")]),
        fields=[_PRESET],
        place=Place.SETTINGS,
    )
    yield Offer(
        "settings",
        "Change the rules",
        lambda values, dice: _change(table, values.values),
        fields=[
            Group(title, [replace(f, initial=getattr(settings, f.name)) for f in fields])
            for title, fields in _GROUPS.items()
        ],
        primary=True,
        place=Place.SETTINGS,
    )


def _change(table: Torg, wanted: Mapping[str, Value]) -> Torg:
    old: Settings = table.settings
    new = old.but(**wanted)
    if new == old:
        raise Refusal("Those are already the rules.")
    for peril, death in (("peril", "death"), ("ord_peril", "ord_death")):
        if getattr(new, peril) > getattr(new, death):
            raise Refusal("Peril cannot need more wounds than death does.", peril)
    for name, label in _LABELS.items():
        was, now = getattr(old, name), getattr(new, name)
        if was != now:
            table = table.say(f"{label}: {_words(now)} (was {_words(was)}).")
    return surplus.ask(table.with_settings(new))
