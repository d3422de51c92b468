"""The designs that a GM can begin from, laid out as in a design's file."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from games.custom import design_file
from games.custom.design import Design

Plain = dict[str, Any]


@dataclass(frozen=True)
class Start:
    key: str
    name: str
    blurb: str
    plain: Plain

    @cached_property
    def design(self) -> Design:
        return design_file.from_plain(self.plain, self.key)


def _field(kind: str, name: str, **details: object) -> Plain:
    return {"kind": kind, "name": name, **details}


def _section(name: str, *fields: Plain) -> Plain:
    return {"name": name, "fields": list(fields)}


def _rolled(section: str, names: str, roll: str, initial: int) -> Plain:
    """A section of numbers, each of which stands for the @ in `roll`."""
    return _section(
        section,
        *(
            _field("number", name, initial=initial, roll=roll.replace("@", f"{{{name}}}"))
            for name in names.split()
        ),
    )


def _outcomes(name: str, by: str, lowest: str, *higher: tuple[int, str, str]) -> list[Plain]:
    bands = [{"name": band, "least": least, "mood": mood} for least, band, mood in higher]
    return [{"name": name, "by": by, "bands": [{"name": lowest, "mood": "bad"}, *bands]}]


def _conditions(*plain: str, **modifiers: int) -> list[Plain]:
    every = modifiers | dict.fromkeys(plain, 0)
    return [{"name": name, "modifier": modifier} for name, modifier in every.items()]


_GEAR = _field("rows", "Gear", columns=[_field("text", "Item"), _field("text", "Notes")])
_OWN_ROLLS = _field(
    "rows",
    "Your own rolls",
    hint="A roll may use the sheet’s numbers, with their names in braces.",
    columns=[_field("text", "Name"), _field("roll", "Roll")],
)
_ABOUT = _section(
    "About",
    _field("text", "Concept", hint="Who they are, in a line."),
    _field("formatted", "Background"),
    _field("text", "Secret", hidden=True),
)
_PASS_OR_FAIL = _outcomes("Against a target", "margin", "Failure", (0, "Success", "good"))

_D20 = {
    "sections": [
        _rolled("Attributes", "Might Agility Toughness Wits Insight Presence", "1d20+@", 0),
        _section(
            "In a fight",
            _field("number", "Level", initial=1),
            _field("derived", "Defence", formula="10 + {Agility}"),
            _field("track", "Hit points", formula="4 + {Level} * max(1, 6 + {Toughness})"),
            _field("track", "Luck", formula="3", refills=True, boost=2),
            _field(
                "rows",
                "Attacks",
                columns=[
                    _field("text", "Weapon"),
                    _field("number", "To hit", roll="1d20+{To hit}"),
                    _field("roll", "Damage", outcomes=None),
                ],
            ),
        ),
        _section("Belongings", _GEAR, _OWN_ROLLS),
        _ABOUT,
    ],
    "outcomes": _PASS_OR_FAIL,
    "conditions": _conditions("Knocked down", "Out cold", Shaken=-1, Exhausted=-2),
    "mechanics": {"help": "advantage", "plain_roll": "1d20", "initiative": "1d20+{Agility}"},
}
_TWO_D6 = {
    "sections": [
        _rolled("Approaches", "Bold Careful Clever Charming Quick", "2d6+@", 0),
        _section(
            "Standing",
            _field("track", "Harm", formula="6", counts="up"),
            _field("track", "Resolve", formula="3", refills=True, boost=1),
        ),
        _section("Belongings", _GEAR, _OWN_ROLLS),
        _ABOUT,
    ],
    "outcomes": _outcomes(
        "Three outcomes",
        "total",
        "Trouble",
        (7, "Success at a cost", "even"),
        (10, "Success", "good"),
    ),
    "conditions": _conditions("Cornered", "In debt", Hurt=-1, Rattled=-1),
    "mechanics": {"plain_roll": "2d6", "initiative": "2d6+{Quick}"},
}
_HIGHEST = {
    "sections": [
        _rolled("Actions", "Prowl Brawl Charm Deceive Notice Tinker", "@d6kh1", 1),
        _section(
            "Standing",
            _field("track", "Nerve", formula="4", refills=True, boost=1),
            _field("track", "Harm", formula="4", counts="up"),
        ),
        _section("Belongings", _GEAR, _OWN_ROLLS),
        _ABOUT,
    ],
    "outcomes": _outcomes(
        "The highest die", "total", "It goes wrong", (4, "At a price", "even"), (6, "Clean", "good")
    ),
    "conditions": _conditions("Spotted", "Wanted", Hurt=-1, Winded=-1),
    "mechanics": {
        "bonus": "dice",
        "advantage": "none",
        "empty_pool": "2d6kl1",
        "plain_roll": "1d6kh1",
    },
}
_SUCCESSES = {
    "sections": [
        _rolled("Pools", "Body Speed Mind Senses Voice Will", "@d10cs>=8 dc1", 4),
        _section(
            "Standing",
            _field("track", "Health", formula="3 + {Body}"),
            _field("track", "Effort", formula="{Will}", refills=True, boost=2),
        ),
        _section("Belongings", _GEAR, _OWN_ROLLS),
        _ABOUT,
    ],
    "outcomes": _outcomes(
        "Successes needed", "margin", "Failure", (0, "Success", "good"), (3, "Triumph", "good")
    ),
    "conditions": _conditions("Pinned", Frightened=-1, Wounded=-2),
    "mechanics": {
        "bonus": "dice",
        "advantage": "none",
        "empty_pool": "1d10cs>=10",
        "plain_roll": "4d10cs>=8 dc1",
        "initiative": "1d10+{Speed}",
    },
}
_PERCENTILE = {
    "sections": [
        _rolled(
            "Skills",
            "Athletics Fight Lore Medicine Notice Persuade Repair Sneak",
            "1d100 under@",
            40,
        ),
        _section(
            "Standing",
            _field("track", "Health", formula="5 + {Athletics} / 10"),
            _field("track", "Composure", formula="10"),
            _field("track", "Luck", formula="3", refills=True, boost=10),
        ),
        _section("Belongings", _GEAR, _OWN_ROLLS),
        _ABOUT,
    ],
    "outcomes": _outcomes(
        "Under the skill", "margin", "Failure", (0, "Success", "good"), (30, "Fine success", "good")
    ),
    "conditions": _conditions("Out cold", Injured=-10, Panicked=-20),
    "mechanics": {
        "help_bonus": 10,
        "plain_roll": "1d100 under50",
        "initiative": "1d10+({Athletics}/10)",
    },
}
_FUDGE = {
    "sections": [
        _rolled("Skills", "Athletics Craft Fight Know Notice Persuade Sneak", "4dF+@", 1),
        _section(
            "Standing",
            _field("track", "Wounds", formula="4", counts="up"),
            _field("track", "Fortune", formula="3", refills=True, boost=2),
        ),
        _section(
            "Traits",
            _field(
                "rows",
                "Knacks and flaws",
                columns=[_field("text", "Trait"), _field("text", "When it matters")],
            ),
            _GEAR,
            _OWN_ROLLS,
        ),
        _ABOUT,
    ],
    "outcomes": _outcomes(
        "Against a difficulty",
        "margin",
        "Failure",
        (0, "Narrowly", "even"),
        (1, "Success", "good"),
        (3, "Triumph", "good"),
    ),
    "conditions": _conditions("Cornered", Hurt=-1, Reeling=-2),
    "mechanics": {
        "advantage": "bonus",
        "advantage_bonus": 2,
        "plain_roll": "4dF",
        "initiative": "4dF+{Notice}",
    },
}

STARTS = {
    start.key: start
    for start in (
        Start(
            "none", "No sheet", "Only the story. Characters have a name, a portrait and notes.", {}
        ),
        Start("d20", "d20", "A d20 plus an attribute against a target, with hit points.", _D20),
        Start(
            "2d6", "2d6", "Two dice plus a number: trouble, success at a cost, or success.", _TWO_D6
        ),
        Start(
            "highest",
            "Highest of a d6 pool",
            "A die for each point, and the best one decides.",
            _HIGHEST,
        ),
        Start(
            "successes",
            "Count successes",
            "A pool of d10s, in which each 8 or more counts.",
            _SUCCESSES,
        ),
        Start(
            "percentile",
            "Percentile",
            "A d100, which passes at the skill or under it.",
            _PERCENTILE,
        ),
        Start("fudge", "Fudge", "Four dice of plus, blank and minus, added to a skill.", _FUDGE),
    )
}
