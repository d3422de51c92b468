"""Where a map is pinned, what it is called, and whether the players see it."""

from games.refusal import Refusal
from pbp import ledger
from pbp.actions.maps.noticing import noticing
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.maps.models import Map, Pin
from pbp.threads.models import Thread


def repin(act: Act, thread: Thread, map: Map | None) -> Map | None:
    """Gives the map that was there."""
    old = Map.objects.filter(pins__thread=thread).first()
    with noticing(act, *filter(None, (old, map))):
        Pin.objects.filter(thread=thread).delete()
        if map:
            Pin.objects.create(thread=thread, map=map)
    return old


@ledger.records(Verb.PIN_MAP, gm=True)
def pin_map(act: Act, thread: Thread, map: Map | None) -> None:
    """None unpins. The campaign keeps a map that is pinned nowhere."""
    old = repin(act, thread, map)
    if map and map != old:
        act.done(f"Pinned the map “{map.name}” to “{thread.title}”", map.key)
    elif old and not map:
        act.done(f"Unpinned the map “{old.name}” from “{thread.title}”")


def _change(act: Act, map: Map, **values: object) -> bool:
    with noticing(act, map):
        return act.set(map, **values)


@ledger.records(Verb.SHOW_MAP, gm=True, anytime=True)
def show_map(act: Act, map: Map, shown: bool = True) -> None:
    if shown and map.taken_down:
        raise Refusal("This map was taken down, so it cannot be shown until it is restored.")
    if _change(act, map, shown=shown):
        if shown:  # or one Undo too many would lay bare what was covered in preparing it
            Map.objects.filter(pk=map.pk).update(earlier_covers=None)
        act.done(f"{'Showed' if shown else 'Hid'} the map “{map.name}”", map.key)


@ledger.records(Verb.RENAME_MAP, gm=True)
def rename_map(act: Act, map: Map, name: str) -> None:
    old = map.name
    if _change(act, map, name=name):
        act.done(f"Renamed the map “{old}” “{name}”", map.key)


@ledger.records(Verb.DELETE_MAP, gm=True, anytime=True)
def delete_map(act: Act, map: Map) -> None:
    image = map.image
    with noticing(act, map):
        map.delete()
    if image:
        image.delete()
    act.done(f"Deleted the map “{map.name}”")


@ledger.records(Verb.TAKE_DOWN_MAP, gm=True, anytime=True)
def take_down(act: Act, map: Map, reason: str = "") -> None:
    if _change(act, map, taken_down=True):
        act.done(f"Took down the map “{map.name}”{f': {reason}' if reason else ''}", map.key)


@ledger.records(Verb.RESTORE_MAP, gm=True, anytime=True)
def restore(act: Act, map: Map) -> None:
    if _change(act, map, taken_down=False):
        act.done(f"Restored the map “{map.name}”", map.key)
