"""What stands in for a game that is not installed, so that its campaigns can still be read."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NoReturn

from pydantic import model_validator

from games.core import AnyTable, Game, Offer, Onlooker, Stored
from games.fields import Layout, Values
from games.refusal import Refusal


class Unread(Stored):
    """Opens any stored state and keeps none of it: only the game knows what in it is secret."""

    @model_validator(mode="before")
    @classmethod
    def _nothing(cls, data: Any) -> dict[str, Any]:
        return {}

    def model_dump(self, **options: Any) -> NoReturn:
        """Or it could be stored in place of what it opened."""
        raise Refusal("That needs this campaign’s game, which is not installed.")


class MissingGame(Game[Unread, Unread, Unread, Unread]):
    """It offers no move, and tells nothing of any sheet."""

    blurb = npc_number = ""
    sample_roll = "1d6"
    sheet_type = party_type = shared_type = settings_type = Unread
    procedure_types = ()

    def __init__(self, key: str) -> None:
        self.key, self.name = key, key.replace("_", " ").replace("-", " ").title()

    def quick_npc(self, number: int) -> Unread:
        return Unread()

    def sheet_fields(self, sheet: Unread, *, npc: bool) -> Layout:
        return ()

    def read_sheet(self, sheet: Unread, values: Values) -> Unread:
        return sheet

    def sheet_view(self, table: AnyTable, character: int) -> None:
        return None

    def facts(self, sheet: Unread) -> Mapping[str, str]:
        return {}

    def offers(self, table: AnyTable) -> Iterable[Offer]:
        return ()

    def status(self, table: AnyTable, onlooker: Onlooker) -> None:
        return None

    def closing(self, table: AnyTable) -> Offer:
        blocked = f"{self.name} is not installed."
        return Offer("close", "Close", lambda values, dice: table, blocked=blocked)


@cache
def stand_in(key: str) -> MissingGame:
    return MissingGame(key)
