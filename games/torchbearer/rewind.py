"""Taking a bout back to before a roll, with refunds.

`cause` is the entry that the log is voiding already. Any other that falls with it is reported.
"""

from collections.abc import Iterable

from games.core import Rolled
from games.torchbearer.attempt import Attempt
from games.torchbearer.bout import Bout
from games.torchbearer.receipts import refund
from games.torchbearer.state import Table


def _voiding(table: Table, rolls: Iterable[Rolled | None], cause: int | None) -> Table:
    for rolled in rolls:
        if rolled and rolled.entry not in (cause, *table.voided):
            table = table.voiding(rolled.entry)
    return table


def untie(table: Table, bout: Bout, cause: int | None = None, keep: int = 0) -> tuple[Table, Bout]:
    """Forget how a tie was broken, keeping that many rounds of tiebreakers."""
    for index, attempt in enumerate(bout.attempts):
        table = _voiding(refund(table, attempt.concession), attempt.tiebreakers[keep:], cause)
        untied = attempt.but(tiebreakers=attempt.tiebreakers[:keep], conceded="", concession=None)
        bout = bout.with_attempt(index, untied)
    return table, bout.but(tie_stands=False)


def _unspend(table: Table, attempt: Attempt, keep: int) -> Table:
    for spend in reversed(attempt.spends[keep:]):
        table = refund(table, spend.paid)
    return table


def unroll(
    table: Table, bout: Bout, index: int | None = None, cause: int | None = None
) -> tuple[Table, Bout]:
    """Unlock one side, or all. In a versus test both go, as neither may lock knowing a result."""
    table, bout = untie(table, bout, cause)
    # Dice that fell together are one entry of the log, which is voided whole.
    entries = set() if index is None else set(bout.attempts[index].entries)
    for place, attempt in enumerate(bout.attempts):
        if bout.versus or index in (None, place) or entries.intersection(attempt.entries):
            table = refund(_unspend(table, attempt, 0), attempt.paid)
            table = _voiding(table, [attempt.rolled, attempt.gift], cause)
            bout = bout.with_attempt(place, attempt.afresh())
    return table, bout.but(first=None)


def void(table: Table, bout: Bout, entry: int) -> tuple[Table, Bout]:
    index, attempt = next((i, a) for i, a in enumerate(bout.attempts) if entry in a.entries)
    spent = [spend.rolled.entry for spend in attempt.spends]
    rounds = [rolled.entry for rolled in attempt.tiebreakers]
    if entry in rounds:
        keep = rounds.index(entry)
        table, bout = untie(table, bout, entry, keep + 1)
        for place, each in enumerate(bout.attempts):  # both sides' may have fallen together
            kept = tuple(rolled for rolled in each.tiebreakers if rolled.entry != entry)
            bout = bout.with_attempt(place, each.but(tiebreakers=kept))
        return table, bout
    if entry in spent:
        keep = spent.index(entry)
        table, bout = untie(_unspend(table, attempt, keep), bout)
        unspent = bout.attempts[index].but(spends=attempt.spends[:keep], stood=False, override=None)
        return table, bout.with_attempt(index, unspent)
    return unroll(table, bout, index, entry)
