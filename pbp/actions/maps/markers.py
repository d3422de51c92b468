"""Adding, moving and changing a map's markers. None of it makes a post or shows in the GM's log."""

from django.db.models import Q

from games.refusal import Refusal
from pbp import ledger
from pbp.access.maps import Board, may_move
from pbp.actions.maps.noticing import noticing
from pbp.campaigns.verbs import Verb
from pbp.characters.models import Character
from pbp.ledger import Act
from pbp.maps.geometry import SPAN, Point
from pbp.maps.models import MOST_MARKERS, Map, Marker

_NO_LABEL = "Give the place a name."


def _check_may_put(act: Act, map: Map, at: Point) -> None:
    if reason := Board(map).barred(act.viewer):
        raise Refusal(reason)
    if not all(0 <= each <= SPAN for each in at):
        raise Refusal("That is not on the map.", "square")


def _found(map: Map, key: str) -> Marker:
    if marker := map.markers.select_related("character").filter(key=key).first():
        return marker
    raise Refusal("That marker has been removed.")


def _save(act: Act, map: Map, marker: Marker, **values: object) -> None:
    with noticing(act, map, pages=values.get("page", marker.page) != marker.page):
        Marker.objects.filter(pk=marker.pk).update(**values)
    act.done("", marker.key)


def _in_play(act: Act, number: int) -> Character:
    found = Character.objects.filter(campaign=act.campaign, number=number).first()
    if found is None or not act.viewer.may_edit(found):
        raise Refusal("That character is not yours to move.", "character")
    if found.status != Character.Status.ACTIVE:
        raise Refusal(f"{found.name} is not in play.", "character")
    return found


def _fixed_name(who: Character | None) -> str:
    """An NPC's marker keeps its name, since a later one may be a secret."""
    return who.name if who and who.npc else ""


def _make_room(map: Map) -> None:
    """Players' characters are not counted, or a refusal would tell them of hidden markers."""
    counted = map.markers.filter(Q(character=None) | Q(character__npc=True))
    retired = Q(character__status=Character.Status.RETIRED)
    if counted.exclude(retired).count() >= MOST_MARKERS:
        raise Refusal(f"A map can have {MOST_MARKERS} places and NPCs. Remove one first.")


@ledger.records(Verb.ADD_MARKER)
def add_marker(
    act: Act,
    map: Map,
    at: Point,
    *,
    character: int | None = None,
    label: str = "",
    page: str = "",
    hidden: bool = False,
) -> None:
    """For a character's number, or with none a place. One who is there already is moved."""
    _check_may_put(act, map, at)
    if not act.viewer.gm and (character is None or label or page or hidden):
        raise Refusal("Only a GM can do that.")
    if character is None and not label:
        raise Refusal(_NO_LABEL, "label")
    who = None if character is None else _in_play(act, character)
    if who and (marker := map.markers.filter(character=who).first()):
        _save(act, map, marker, x=at[0], y=at[1], hidden=hidden or marker.hidden)
        return
    if who is None or who.npc:
        _make_room(map)
    label = label or _fixed_name(who)
    with noticing(act, map):
        marker = map.markers.create(
            seat=act.seat, character=who, label=label, page=page, x=at[0], y=at[1], hidden=hidden
        )
    act.done("", marker.key)


def _movable(act: Act, map: Map, key: str) -> Marker:
    marker = _found(map, key)
    if not may_move(act.viewer, marker):
        raise Refusal("That marker is not yours to move.")
    return marker


@ledger.records(Verb.MOVE_MARKER)
def move_marker(act: Act, map: Map, key: str, to: Point) -> None:
    _check_may_put(act, map, to)
    _save(act, map, _movable(act, map, key), x=to[0], y=to[1])


@ledger.records(Verb.EDIT_MARKER, gm=True)
def edit_marker(
    act: Act, map: Map, key: str, label: str, page: str, to: Point | None = None
) -> None:
    marker = _found(map, key)
    if marker.character is None and not label:
        raise Refusal(_NO_LABEL, "label")
    x, y = to or (marker.x, marker.y)
    _check_may_put(act, map, (x, y))
    _save(act, map, marker, label=label or _fixed_name(marker.character), page=page, x=x, y=y)


@ledger.records(Verb.HIDE_MARKER, gm=True)
def hide_marker(act: Act, map: Map, key: str, hidden: bool = True) -> None:
    _save(act, map, _found(map, key), hidden=hidden)


@ledger.records(Verb.REMOVE_MARKER)
def remove_marker(act: Act, map: Map, key: str) -> None:
    """A player may take their own character off, unless that would undo a GM's hiding."""
    marker = _movable(act, map, key)
    _check_may_put(act, map, (marker.x, marker.y))
    if marker.hidden and not act.viewer.gm:
        raise Refusal("The GM has hidden that marker, so only a GM can remove it.")
    with noticing(act, map):
        marker.delete()
