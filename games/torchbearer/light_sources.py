"""What a party can light."""

from typing import Annotated, NamedTuple

from games.references import one_of


class Source(NamedTuple):
    turns: int
    people: int  # and as many again are in dim light
    fuels: frozenset[str]  # words by which an item is known to feed it


SOURCES = {
    "torch": Source(2, 2, frozenset({"torch", "torches"})),
    "candle": Source(4, 1, frozenset({"candle", "candles"})),
    "lantern": Source(3, 3, frozenset({"oil"})),
}
SourceName = Annotated[str, one_of(*SOURCES)]
