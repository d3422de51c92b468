"""The design of the demo's third game, as the file that its GM loads."""

_ACTIONS = [
    {"kind": "number", "name": name, "initial": 1, "roll": f"{{{name}}}d6kh1"}
    for name in ("Prowl", "Charm", "Tinker", "Brawl")
]
_STANDING = [
    {"kind": "track", "name": "Nerve", "formula": "4", "refills": True, "boost": 1},
    {"kind": "track", "name": "Harm", "formula": "3 + {Brawl}", "counts": "up"},
    {"kind": "derived", "name": "Getaway", "formula": "max({Prowl}, {Charm}) - {Harm} / 2"},
]
_THE_JOB = [
    {"kind": "text", "name": "Cover story"},
    {"kind": "text", "name": "Why you really came", "hidden": True},
    {"kind": "rows", "name": "Kit", "columns": [{"kind": "text", "name": "Item"}]},
]
_BANDS = [
    {"name": "It goes wrong", "mood": "bad"},
    {"name": "At a price", "least": 4},
    {"name": "Clean", "least": 6, "mood": "good"},
]

DESIGN = {
    "format": "pbp-design",
    "version": 1,
    "sections": [
        {"name": "Actions", "fields": _ACTIONS},
        {"name": "Standing", "fields": _STANDING},
        {"name": "The job", "fields": _THE_JOB},
    ],
    "outcomes": [{"name": "The highest die", "bands": _BANDS}],
    "conditions": [{"name": "Winded", "modifier": -1}, {"name": "Recognised"}],
    "mechanics": {
        "bonus": "dice",
        "advantage": "none",
        "empty_pool": "2d6kl1",
        "plain_roll": "1d6kh1",
        "initiative": "1d6+{Getaway}",
    },
}
