"""The fate and persona that a stored test or conflict has had spent on it."""

from collections import Counter
from collections.abc import Iterator

from games.core import Procedure
from games.torchbearer.bout import Rolling
from games.torchbearer.conflict.struggle import Struggle
from games.torchbearer.receipts import Change

FIELDS = FATE, PERSONA = "spent_fate", "spent_persona"


def _payments(procedure: Rolling) -> Iterator[Change]:
    """Whatever was refunded took its receipt with it."""
    past = procedure.past if isinstance(procedure, Struggle) else ()
    for bout in (procedure.bout, *(played.bout for played in past)):
        for attempt in bout.attempts:
            for paid in (attempt.paid, *(spend.paid for spend in attempt.spends)):
                yield from paid.changes if paid else ()


def of(procedure: Procedure) -> Counter[tuple[int, str]]:
    spent = Counter[tuple[int, str]]()
    for change in _payments(procedure) if isinstance(procedure, Rolling) else ():
        spent[change.character, FATE] -= change.fate
        spent[change.character, PERSONA] -= change.persona
    return spent
