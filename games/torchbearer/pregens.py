"""Characters who are ready to play."""

from games.core import Pregen
from games.torchbearer.conditions import Condition
from games.torchbearer.inventory import Item
from games.torchbearer.sheet import Sheet, Spell, Trait, rated
from games.torchbearer.skills import ABILITIES

_START = Sheet(fate=1, persona=1, conditions=(Condition.FRESH,))
_KIT = (
    Item(name="Rations", count=3),
    Item(name="Waterskin", slot="Belt"),
    Item(name="Boots", slot="Feet"),
)
_TORCHES = Item(name="Torches", count=4)


def _abilities(*values: int) -> dict[str, int]:
    return dict(zip(ABILITIES, values, strict=True))


PREGENS = (
    Pregen(
        "Wren Tallow",
        "A halfling burglar who left the family candle works one step ahead of the bailiffs.",
        _START.but(
            stock="Halfling",
            calling="Burglar",
            belief="Every lock is a question, and it is rude not to answer.",
            goal="I will bring back enough silver to buy the candle works.",
            instinct="Always look for a second way out.",
            descriptors="Sneaking, riddling, merrymaking",
            ratings=rated(
                _abilities(5, 3, 4, 1, 2)
                | {"Criminal": 3, "Scout": 3, "Cook": 3, "Fighter": 2, "Scavenger": 2}
            ),
            traits=(Trait(name="Quick-Witted"), Trait(name="Nosy", level=2)),
            wises=("Lock-wise", "Cellar-wise"),
            pack="Backpack",
            items=(
                *_KIT,
                Item(name="Candles", count=4),
                Item(name="Lockpicks", slot="Pocket"),
                Item(name="Sling", slot="Belt"),
            ),
        ),
    ),
    Pregen(
        "Brannoch Dun",
        "A dwarf pit-prop setter, the only one of his shift to walk out of the Ninth Gallery.",
        _START.but(
            stock="Dwarf",
            calling="Outcast",
            belief="Nobody gets left under the stone.",
            goal="I will learn who sealed the lower doors, and why.",
            instinct="Always sound the roof before going in.",
            descriptors="Delving, crafting, bearing grudges",
            ratings=rated(
                _abilities(3, 5, 5, 0, 1)
                | {"Dungeoneer": 3, "Fighter": 4, "Sapper": 2, "Armorer": 2, "Scout": 2}
            ),
            traits=(Trait(name="Stubborn", level=2), Trait(name="Blunt")),
            wises=("Cave-in-wise",),
            pack="Backpack",
            items=(
                *_KIT,
                _TORCHES,
                Item(name="Rope", size=2),
                Item(name="Pick", slot="Hands, carried"),
                Item(name="Helmet", slot="Head"),
            ),
        ),
    ),
    Pregen(
        "Isaude Marrow",
        "A human magician, expelled for reading the books that she was only meant to dust.",
        _START.but(
            stock="Human",
            calling="Magician",
            belief="Whatever was written down was meant to be found.",
            goal="I will copy an inscription that no scholar has seen.",
            instinct="Always map as we go.",
            descriptors="Boasting, demanding, running",
            ratings=rated(
                _abilities(5, 3, 3, 1, 2)
                | {"Arcanist": 4, "Lore Master": 3, "Scholar": 3, "Cartographer": 2}
                | {"Persuader": 2}
            ),
            traits=(Trait(name="Bookish", level=2), Trait(name="Proud")),
            wises=("Inscription-wise", "Forgery-wise"),
            spells=(
                Spell(
                    name="Moth Lantern",
                    skill="Arcanist",
                    notes="Pale moths settle on any writing nearby, however well hidden. Ob 2.",
                ),
                Spell(
                    name="Hush of the Stacks",
                    skill="Arcanist",
                    notes="Nothing within ten paces makes a sound until you next speak. Ob 3.",
                ),
            ),
            prepared=("Hush of the Stacks", "Moth Lantern"),
            pack="Satchel",
            items=(
                *_KIT,
                Item(name="Flasks of oil", count=2),
                Item(name="Spell book"),
                Item(name="Lantern", slot="Hands, carried"),
                Item(name="Chalk", slot="Pocket", count=3),
            ),
        ),
    ),
    Pregen(
        "Hale Orrery",
        "A human theurge who buried a whole parish, and has some questions for his god.",
        _START.but(
            stock="Human",
            calling="Theurge",
            belief="The living come first; the dead can wait.",
            goal="I will see all of us home on our own feet.",
            instinct="Always clean a wound at once.",
            descriptors="Boasting, demanding, running",
            ratings=rated(
                _abilities(4, 4, 4, 1, 3)
                | {"Healer": 3, "Ritualist": 3, "Theologian": 3, "Persuader": 3, "Fighter": 2}
            ),
            traits=(Trait(name="Steady"), Trait(name="Soft-Hearted")),
            wises=("Grave-wise",),
            spells=(
                Spell(
                    name="Sexton’s Knock",
                    skill="Ritualist",
                    notes="Rap on a door or a lid, and the dead behind it must rap back. Ob 2.",
                ),
            ),
            prepared=("Sexton’s Knock",),
            pack="Satchel",
            items=(
                *_KIT,
                _TORCHES,
                Item(name="Bandages", count=2),
                Item(name="Mace", slot="Belt"),
                Item(name="Pewter sunwheel", slot="Neck"),
            ),
        ),
    ),
    Pregen(
        "Sethiel Rook",
        "An elf ranger who guarded a forest until there was none of it left to guard.",
        _START.but(
            stock="Elf",
            calling="Ranger",
            belief="Take only what you can carry at a run.",
            goal="I will track the thing that fouled the river to its den.",
            instinct="Always check for tracks at a threshold.",
            descriptors="Singing, remembering, hiding",
            ratings=rated(
                _abilities(4, 4, 5, 0, 1)
                | {"Scout": 4, "Pathfinder": 3, "Hunter": 3, "Fighter": 3, "Survivalist": 2}
            ),
            traits=(Trait(name="Watchful", level=2), Trait(name="Aloof")),
            wises=("Spoor-wise", "River-wise"),
            pack="Satchel",
            items=(
                *_KIT,
                _TORCHES,
                Item(name="Bow", slot="Hands, carried", size=2),
                Item(name="Cloak", slot="Torso"),
            ),
        ),
    ),
)
