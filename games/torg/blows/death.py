"""The GM's word on a stormer whom blows have left dying."""

from collections.abc import Iterator

from games.core import Offer
from games.torg import harm
from games.torg.blows.state import GM_WAIT
from games.torg.damage import Effects
from games.torg.damage_record import Death, Heal
from games.torg.table import Torg


def offers(table: Torg, who: int) -> Iterator[Offer]:
    fatal, name = table.sheet(who).death_at(table.settings), table.name(who)
    spared = Heal(effects=Effects(), revived_at=fatal - 1)
    yield Offer(
        "confirm",
        f"Confirm {name}’s death",
        lambda values, dice: harm.apply(table, who, Death(wounds=fatal)),
        waiting=GM_WAIT,
        prose="How does it end?",
    )
    yield Offer(
        "spare",
        f"Spare {name}",
        lambda values, dice: harm.apply(
            table.say(f"The GM spares {name}.", about=[who]), who, spared
        ),
        hint="They stay one wound short of death.",
        prose="What saves them?",
    )
