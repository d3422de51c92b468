"""Seeded play of the custom game, for the tests that every game takes."""

from games.custom.sheet import Sheet, with_track
from tests.games.custom.designs import bench, design, field

DESIGN = design(field("track", "Guilt", formula="9", counts="up", boost=1), start="d20")
WEIGHTS = {"call": 6, "start_order": 20, "End the turn order": 0.1}


def seated(rng):
    attacks = DESIGN.named("Attacks")
    row = dict(zip((each.key for each in attacks.columns), ("Axe", 2, "1d8"), strict=True))
    table = bench(DESIGN)
    sheet = table.game.new_sheet(Sheet(rows={attacks.key: (row,)}))
    sheet = with_track(DESIGN, sheet, DESIGN.named("Luck").key, 2)
    for name in ("Ada", "Ben", "Ogre"):
        table.seat(name, sheet, npc=name == "Ogre")
    return table


def step(table, rng):
    table.random_move(
        rng, lambda o: WEIGHTS.get(o.key, WEIGHTS.get(o.label, 4 if o.waiting else 1))
    )
