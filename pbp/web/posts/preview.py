"""Text as it will look, with what it will roll. Nothing here draws a die or saves anything."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from django.utils.safestring import SafeString

from games import dice
from games.dice.sum_odds import MAX_WORK, work
from games.refusal import Refusal
from pbp import markup
from pbp.markup import chat_dice

_WORTH_AN_AVERAGE = MAX_WORK // 100


@dataclass(frozen=True)
class Promised:
    """A roll, in words."""

    notation: str
    words: str
    label: str = ""
    chance: float | None = None
    average: float | None = None  # of a sum with nothing to pass
    too_slow: bool = False  # it has odds, but they were not worked out


@dataclass(frozen=True)
class Preview:
    html: SafeString = field(default_factory=SafeString)
    rolls: list[Promised] = field(default_factory=list)
    sealed: bool = False
    wholly_secret: bool = False
    problem: str = ""
    speeches: list[tuple[str, tuple[str, ...]]] = field(default_factory=list)  # and who knows each
    unrolled: list[tuple[str, str]] = field(default_factory=list)  # and the tag to write instead


def with_odds(text: str) -> Promised:
    return promised([(text, dice.parse(text).label)])[0]


def promised(rolls: Iterable[tuple[str, str]]) -> list[Promised]:
    """Each notation with its label. Together they get as long for their odds as one would."""
    found, left = [], MAX_WORK
    for text, label in rolls:
        try:
            notation = dice.parse(text)
        except Refusal as refusal:  # saved by a later release
            found.append(Promised(text, refusal.message, label))
            continue
        roll = Promised(notation.canonical, notation.words(), label)
        if not isinstance(notation, dice.Sum):
            with suppress(Refusal):  # there is nothing to pass
                roll = replace(roll, chance=dice.odds(notation))
        elif work(notation) > (
            left if notation.target is not None else min(left, _WORTH_AN_AVERAGE)
        ):
            roll = replace(roll, too_slow=notation.target is not None)
        else:
            left -= work(notation)
            roll = _with_sum_odds(roll, notation)
        found.append(roll)
    return found


def _with_sum_odds(roll: Promised, notation: dice.Sum) -> Promised:
    if notation.target is not None:
        return replace(roll, chance=dice.odds(notation))
    average = sum(total * chance for total, chance in dice.totals(notation).items())
    return replace(roll, average=round(average, 6) + 0.0)  # never -0.0


def of(read: Callable[[], markup.Parsed]) -> Preview:
    try:
        prose = read()
    except Refusal as refusal:
        return Preview(problem=refusal.message)
    html = markup.understood("".join(part.html for part in prose.parts))
    return Preview(
        SafeString(html),
        promised((tag.notation, tag.label) for tag in prose.rolls),
        sealed=any(tag.seats is not None for tag in prose.rolls),
        wholly_secret=all(part.seats is not None for part in prose.parts),
        speeches=list(dict.fromkeys((each.language, each.names) for each in prose.speeches)),
        unrolled=chat_dice.hints(html),
    )
