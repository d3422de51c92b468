"""Finding names for new NPCs. Names address secrets, so no two characters share one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import count, islice, product
from string import ascii_uppercase

from games.fields import fold
from pbp.campaigns.models import Campaign
from pbp.characters.models import LONGEST_SQUAD_NAME, Character


def stem(name: str) -> str:
    """“Kobold 2” without its number."""
    return re.sub(r" ?[0-9]+$", "", name) or name


def _lettered(name: str) -> Iterator[str]:
    yield name[:LONGEST_SQUAD_NAME].rstrip()
    base = re.sub(r" [B-Z]$", "", name)[: LONGEST_SQUAD_NAME - 4].rstrip()
    for length in count(1):
        for letters in product(ascii_uppercase[1:], repeat=length):
            yield f"{base} {''.join(letters)}"


class Names:
    """Those in use in a campaign, but for these characters' own."""

    def __init__(self, campaign: Campaign, but: Iterable[Character] = ()) -> None:
        others = campaign.characters.exclude(pk__in=[who.pk for who in but])
        rows = list(others.values_list("name", "squad"))
        self._characters = {fold(name) for name, _ in rows}
        self._squads = {fold(squad) for _, squad in rows}

    def taken(self, name: str) -> bool:
        return fold(name) in self._characters

    def taken_by_squad(self, name: str) -> bool:
        return fold(name) in self._squads

    def numbered(self, name: str, how_many: int, start: int = 1) -> list[str]:
        every = (f"{name} {n}" for n in count(start))
        return list(islice((each for each in every if not self.taken(each)), how_many))

    def for_copies(self, name: str, how_many: int) -> list[str]:
        """An NPC who has the bare name counts as the first."""
        if how_many == 1 and not self.taken(name):
            return [name]
        bare = stem(name)[:LONGEST_SQUAD_NAME].rstrip()
        return self.numbered(bare, how_many, start=2 if self.taken(bare) else 1)

    def for_squad(self, name: str) -> str:
        """A second squad of Troopers is “Trooper B”."""
        return next(each for each in _lettered(name) if not self.taken_by_squad(each))
