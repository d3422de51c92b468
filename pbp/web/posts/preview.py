"""Text as it will look, with what it will roll. Nothing here draws a die or saves anything."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from django.utils.safestring import SafeString

from games import dice
from games.refusal import Refusal
from pbp import markup


@dataclass(frozen=True)
class Promised:
    """A roll, in words."""

    notation: str
    words: str
    label: str = ""
    chance: float | None = None


@dataclass(frozen=True)
class Preview:
    html: SafeString = field(default_factory=SafeString)
    rolls: list[Promised] = field(default_factory=list)
    sealed: bool = False
    wholly_secret: bool = False
    problem: str = ""
    speeches: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)  # and who knows each


def with_odds(text: str) -> Promised:
    notation, chance = dice.parse(text), None
    with suppress(Refusal):  # there is nothing to pass
        chance = dice.odds(notation)
    return Promised(notation.canonical, notation.words(), notation.label, chance)


def of(read: Callable[[], markup.Parsed]) -> Preview:
    try:
        prose = read()
    except Refusal as refusal:
        return Preview(problem=refusal.message)
    return Preview(
        SafeString(markup.understood("".join(part.html for part in prose.parts))),
        [
            Promised(tag.notation, dice.parse(tag.notation).words(), tag.label)
            for tag in prose.rolls
        ],
        sealed=any(tag.seats is not None for tag in prose.rolls),
        wholly_secret=all(part.seats is not None for part in prose.parts),
        speeches=list(dict.fromkeys((each.language, each.names) for each in prose.speeches)),
    )
