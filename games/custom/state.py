"""What the game keeps beside the sheets and the design."""

from games.core import Table
from games.custom.design import Design
from games.custom.sheet import Sheet
from games.frozen import Stored
from games.references import Who


class Party(Stored):
    cast: tuple[Who, ...] = ()  # the NPCs in the turn order of its public scenes


class Shared(Stored):
    pass


Custom = Table[Sheet, Party, Shared, Design]
