"""The questions that a roll asks. Only what the design has is asked."""

from __future__ import annotations

from games.custom import limits
from games.custom.design import Design, Field, Kind, Mechanics
from games.custom.sheet import Numbers
from games.custom.trial import Edge, Picks
from games.fields import Choice, Group, Number, Option, Text, Values
from games.words import listed, signed

MOST_MODIFIER = 999
MOST_BOOSTS = 10  # from one track on one roll
_EDGES: dict[str, Edge] = {"": 0, "advantage": 1, "disadvantage": -1}
_NONE = Picks()


def bonus_words(mechanics: Mechanics, bonus: int) -> str:
    if mechanics.bonus == "dice":
        return f"{signed(bonus)} {'die' if abs(bonus) == 1 else 'dice'}"
    return signed(bonus)


def edge_words(edge: int) -> str:
    return "advantage" if edge > 0 else "disadvantage"


def target_field(hint: str = "") -> Number:
    most = limits.NUMBER
    return Number("target", "Target", low=-most, high=most, required=False, hint=hint)


def odds_fields(mechanics: Mechanics, meant: Picks = _NONE) -> list[Number | Choice]:
    modifier = Number(
        "modifier",
        "Extra dice" if mechanics.bonus == "dice" else "Modifier",
        low=-MOST_MODIFIER,
        high=MOST_MODIFIER,
        initial=meant.modifier or None,
        required=False,
    )
    if mechanics.advantage == "none":
        return [modifier]
    options = [Option(value, value.capitalize() or "Neither") for value in _EDGES]
    chosen = edge_words(meant.edge) if meant.edge else ""
    return [modifier, Choice("edge", "Advantage", options, initial=chosen)]


def read_edge(values: Values) -> Edge:
    return _EDGES[values.text("edge")]


def spendable(design: Design) -> list[Field]:
    return [field for field in design.fields.values() if field.kind is Kind.TRACK and field.boost]


def _spend_field(mechanics: Mechanics, track: Field, known: Numbers, meant: int) -> Choice:
    filled = known.values[track.key]
    left = filled if track.counts == "down" else known.most[track.key] - filled
    most = min(MOST_BOOSTS, left // track.cost)
    options = [
        Option(str(n), f"{n * track.cost} for {bonus_words(mechanics, n * track.boost)}")
        for n in range(1, most + 1)
    ]
    verb = "Spend" if track.counts == "down" else "Mark"
    return Choice(
        f"spend_{track.key}",
        f"{verb} {track.name} ({left} left)",
        [Option("", "None"), *options],
        initial=str(meant) if 0 < meant <= most else "",
    )


def fields(design: Design, mechanics: Mechanics, known: Numbers, meant: Picks = _NONE) -> Group:
    odds, tracks = odds_fields(mechanics, meant), spendable(design)
    spends = [_spend_field(mechanics, t, known, meant.boosts.get(t.key, 0)) for t in tracks]
    reason = Text("reason", "Why?", initial=meant.reason, limit=limits.NAME)
    topics = [odds[0].label, *(["advantage"] if odds[1:] else [])]
    topics += [track.name for track in tracks] if len(tracks) < 3 else ["spending"]
    inside = [Group("", [odds[0], reason], layout="row"), *odds[1:], *spends]
    return Group(listed(topics), inside, folded=meant == _NONE)


def read(design: Design, values: Values) -> Picks:
    boosts = {track.key: values.number(f"spend_{track.key}") for track in spendable(design)}
    return Picks(
        modifier=values.number("modifier"),
        reason=values.text("reason"),
        edge=read_edge(values),
        boosts={key: count for key, count in boosts.items() if count},
    )
