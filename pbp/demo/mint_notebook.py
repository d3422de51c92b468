"""The Torchbearer demo's notebook, map and recap."""

from pbp import audience
from pbp.actions.maps import covers, markers, showing, uploading
from pbp.actions.memory import recapping
from pbp.actions.pages.writing import write_page
from pbp.demo import mint_plan
from pbp.demo.player import Player
from pbp.maps.geometry import SPAN, Point
from pbp.maps.models import Map
from pbp.notebook.models import Page

THE_MINT = """\
The old king struck his silver here, with a mill race to drive the presses. Sixty years ago the \
river rose in one night and took the building, the year’s coin, and a clerk who would not leave \
his desk.

Everyone in town agrees on three things:

- The door shows only in a drought.
- The silver was never carried out.
- On still nights, you can hear someone counting.

[gm]They are right about all three. See [[Running the mint]].[/gm]"""

PREP = """\
[[The Assayer]] wants the books to balance, and nothing else. He is eleven pennies short. Anyone \
who makes up the difference may walk out with the rest, since it has then been *accounted for*.

### The rain

It starts when they first make camp. From then on the race rises a foot each turn. The wheel \
drains it, if it is turned to the left.

### What the water brings

1. A drowned rat, wearing a tiny waistcoat
2. A ledger page, still perfectly dry
3. One of the eleven pennies
4. The rest of the banister
5. A boot, with the last burglar’s foot in it
6. Elvers, by the hundred, all going the same way"""

LOOT = """\
What we have found, and who says that they are carrying it.

| Thing | Where |
|---|---|
| Two silver blanks | [[Wren Tallow]] |
| Four more | Still in the loft |
| The king’s last die | Likewise, and nobody is to cut their name in it |"""

RECAP = """\
Wren picked an upside-down lock, and you went into [[The king’s mint|the mint]]. Brannoch brought \
down the banister, which brought out a tall, wet clerk. His ledger says that the silver is in the \
sluice vault. It also lists the three of you.

You camped in the die-cutter’s loft, and robbed it.

[private=Wren Tallow]You have not told the others that the lock was oiled.[/private]"""

EEL = "As long as the catwalk, and the colour of a drainpipe. It has lived on mint rats for years."


def prepare(gm: Player) -> None:
    write_page(gm.by, "The king’s mint", THE_MINT, folder="Places", audience=audience.EVERYONE)
    write_page(gm.by, "Running the mint", PREP, folder="Prep")


def remember(gm: Player, isaude: Player) -> None:
    recapping.add(gm.by, 1, RECAP)
    write_page(isaude.by, "The takings", LOOT, folder="The party")


def describe_the_eel(gm: Player, number: int) -> None:
    eel = gm.campaign.characters.get(number=number)
    write_page(gm.by, "", EEL, kind=Page.Kind.FACE, character=eel)


def _at(column: float, row: float) -> Point:
    return round(column / mint_plan.COLUMNS * SPAN), round(row / mint_plan.ROWS * SPAN)


def pin_the_map(gm: Player, where: dict[int, tuple[float, float]], lurking: int) -> None:
    """`where` has each character's column and row on the plan."""
    key = uploading.upload(gm.by, gm.thread(), "The mint, as Isaude has it", mint_plan.drawn())
    plan = Map.objects.get(key=key.result)
    for top, bottom in ((0, 10), (17, mint_plan.ROWS)):
        covers.paint(gm.by, plan, (*_at(17, top), *_at(mint_plan.COLUMNS, bottom)), cover=True)
    markers.add_marker(gm.by, plan, _at(1.2, 4), label="The way out", page="The king’s mint")
    markers.add_marker(gm.by, plan, _at(20, 7), label="The silver")
    for who, place in where.items():
        markers.add_marker(gm.by, plan, _at(*place), character=who, hidden=who == lurking)
    showing.show_map(gm.by, plan)
