"""A seat's saved rolls. Not through the ledger, whose events the GMs would see."""

from __future__ import annotations

from collections.abc import Sequence

from django.db import transaction

from games import dice
from games.fields import fold, tidy
from games.refusal import Refusal
from pbp.accounts.models import User
from pbp.campaigns.models import Seat
from pbp.limits import quota, rates
from pbp.limits.counting import ROW
from pbp.rolls.models import LONGEST_NAME, MOST_SAVED, SavedRoll

_NO_BRACKETS = str.maketrans("[]［］", "()()", "\ufffc")  # a name goes inside a roll tag


def save(seat: Seat, name: str, text: str, *, secret: bool = False) -> tuple[SavedRoll, str]:
    """It replaces one of the same name, whose notation is returned if it was different."""
    try:
        notation = dice.parse(text)
    except Refusal as refusal:
        raise Refusal(refusal.message, "notation") from None
    name = tidy((tidy(name) or notation.label).translate(_NO_BRACKETS))
    name = name if fold(name).strip() else notation.canonical[:LONGEST_NAME]
    if len(name) > LONGEST_NAME:
        raise Refusal(f"A name can be {LONGEST_NAME} characters; this is {len(name):,}.", "name")
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).filter(pk=seat.user_id or 0).values("pk").get()
        rates.spend(seat.user_id, rates.CHANGES)
        others = list(SavedRoll.objects.filter(seat=seat))
        roll = next((each for each in others if fold(each.name) == fold(name)), None)
        if roll is None:
            if len(others) >= MOST_SAVED:
                raise Refusal(
                    f"The limit is {MOST_SAVED} saved rolls in a campaign. Remove one first."
                )
            quota.check_room(seat.user_id, ROW + len((name + notation.canonical).encode()))
            roll = SavedRoll(seat=seat)
        replaced = "" if roll.notation == notation.canonical else roll.notation
        roll.name, roll.notation, roll.secret = name, notation.canonical, secret
        roll.save()
    return roll, replaced


@transaction.atomic
def copy(seat: Seat, rolls: Sequence[SavedRoll]) -> int:
    """As many as there is room for. The caller leaves out any whose name is in use."""
    room = max(1, MOST_SAVED - SavedRoll.objects.filter(seat=seat).count())  # or `save` refuses
    for roll in rolls[:room]:
        save(seat, roll.name, roll.notation, secret=roll.secret)
    return len(rolls[:room])


def remove(seat: Seat, name: str) -> SavedRoll | None:
    roll = SavedRoll.objects.filter(seat=seat, name=tidy(name)).first()
    if roll:
        roll.delete()
    return roll
