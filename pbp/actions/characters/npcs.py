"""Adding NPCs several at a time, changing a squad's head count, and retiring NPCs."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from games import core
from games.refusal import Refusal
from games.words import listed
from pbp import audience, ledger, state
from pbp.actions.characters.names import Names
from pbp.actions.maps.noticing import marking, noticing
from pbp.actions.play import record
from pbp.campaigns.verbs import Verb
from pbp.characters.models import MOST_CHARACTERS, Character
from pbp.ledger import Act
from pbp.queries import squads
from pbp.queries.cast import Cast
from pbp.queries.scene import Scenes, main_threads

MOST_AT_ONCE = 30  # which is also the largest squad
ACTIVE, RETIRED = Character.Status.ACTIVE, Character.Status.RETIRED


def check_room(act: Act, how_many: int) -> None:
    room = MOST_CHARACTERS - act.campaign.characters.count()
    if how_many > max(0, room):
        left = f"room for {room} more" if room > 0 else "no room for more"
        raise Refusal(
            f"A campaign can have {MOST_CHARACTERS:,} characters, the retired included. "
            f"This one has {left}.",
            "count",
        )


def _check_count(count: int) -> None:
    if not 1 <= count <= MOST_AT_ONCE:
        raise Refusal(f"The number must be from 1 to {MOST_AT_ONCE}.", "count")


def _create(
    act: Act, names: Sequence[str], sheet: core.Stored, **columns: object
) -> list[Character]:
    """Retired at first. Putting them in play is then a change, which an undo can take back."""
    check_room(act, len(names))
    party, data = act.campaign.parties.earliest("number"), state.stored(sheet)
    act.added(data, len(names))
    return Character.objects.bulk_create(
        Character(
            campaign=act.campaign,
            number=number,
            name=name,
            npc=True,
            status=RETIRED,
            party=party,
            sheet=data,
            **columns,
        )
        for number, name in enumerate(names, ledger.next_number(act.campaign.characters.all()))
    )


def _in_sight(act: Act) -> list[object]:
    """What everyone sees of each party's table."""
    scenes = map(Scenes(act.campaign, Cast(act.campaign, act.now)).of, main_threads(act.campaign))
    return [scene.game.status(scene.table, core.Onlooker()) for scene in scenes]


def _finish(act: Act, summary: str, first: Character, seen: list[object] | None = None) -> None:
    """Players' pages refresh if an NPC has left their sight, and not for work behind the screen."""
    record.refresh(act)
    act.noticed_by(audience.GMS if seen is None or seen == _in_sight(act) else audience.EVERYONE)
    act.done(summary, first.number)


def add(
    act: Act,
    name: str,
    sheet: core.Stored,
    count: int,
    *,
    squad: bool,
    orders: Sequence[str],
    portrait: str,
) -> None:
    _check_count(count)
    if squad and not act.campaign.rulebook.has_squads:
        raise Refusal(f"{act.campaign.rulebook.name} has no squads.", "squad")
    free = Names(act.campaign)
    called = free.for_squad(name) if squad else ""
    names = free.numbered(called, count) if squad else free.for_copies(name, count)
    made = _create(act, names, sheet, squad=called, orders=sorted(orders), portrait=portrait)
    for who in made:
        act.set(who, status=ACTIVE)
    what = f"NPC{'s' if count > 1 else ''} {listed(names)}"
    _finish(act, f"Made the {f'squad {called} ×{count}' if squad else what}", made[0])


@ledger.records(Verb.ADD_NPCS, gm=True)
def add_npcs(
    act: Act,
    name: str,
    sheet: core.Stored,
    count: int = 1,
    *,
    squad: bool = False,
    orders: Sequence[str] = (),
    portrait: str = "",
) -> None:
    """Numbered past the names in use. The event's result is the number of the first."""
    add(act, name, sheet, count, squad=squad, orders=orders, portrait=portrait)


def fresh_sheet(game: core.AnyGame, character: Character) -> core.Stored:
    sheet: core.Stored = game.copied(game.sheet_type.model_validate(character.sheet))
    return sheet


@ledger.records(Verb.RESIZE_SQUAD, gm=True)
def resize_squad(act: Act, member: Character, count: int) -> None:
    if not member.squad:
        raise Refusal(f"{member.name} is not in a squad.")
    _check_count(count)
    rows = squads.rows_of(member)
    counted = [who for who in rows if not who.cut]
    if not counted or counted[0].status != ACTIVE:
        raise Refusal(f"{member.squad} is retired. Bring the squad back first.")
    if count == len(counted):
        raise Refusal(f"Nothing was changed. Its head count is already {count}.", "count")
    seen = _in_sight(act)
    if count > len(counted):
        for who in _recruits(act, counted[0], rows, count - len(counted)):
            act.set(who, status=ACTIVE, cut=False)
    else:
        for who in sorted(counted, key=lambda each: _has_fallen(act, each))[count:]:
            act.set(who, status=RETIRED, cut=True)
    first = next((who for who in rows if not who.cut), member)
    summary = f"Changed the head count of {member.squad} from {len(counted)} to {count}"
    _finish(act, summary, first, seen)


def _has_fallen(act: Act, who: Character) -> bool:
    game = act.campaign.rulebook
    settings = game.settings_type.model_validate(act.campaign.rules)
    return game.has_fallen(settings, game.sheet_type.model_validate(who.sheet))


def _recruits(act: Act, model: Character, rows: list[Character], wanted: int) -> list[Character]:
    """Those who were cut unhurt come back first, so that a slip leaves no gap in the numbers."""
    game = act.campaign.rulebook
    sheet, read = fresh_sheet(game, model), game.sheet_type.model_validate
    back = [w for w in rows if w.cut and game.facts(read(w.sheet)) == game.facts(sheet)][:wanted]
    names = Names(act.campaign).numbered(model.squad, wanted - len(back))
    shared = {name: getattr(model, name) for name in ("squad", "orders", "portrait", "face")}
    return back + _create(act, names, sheet, cut=True, **shared)


@ledger.records(Verb.SET_NPCS_STANDING, gm=True)
def set_npcs_standing(
    act: Act, numbers: Collection[int], *, retired: bool, fallen: Collection[int] = ()
) -> None:
    """Retire these NPCs, or bring them back. Any member stands for its whole squad.

    The squads in `fallen` lose only those who are out. One who was cut comes back alone.
    """
    status, wanted = RETIRED if retired else ACTIVE, set(numbers)
    others = list(
        act.campaign.characters.filter(npc=True).exclude(status=status).order_by("number")
    )
    chosen, singles = [], [who for who in others if who.cut and who.number in wanted]
    for entry in squads.entries(others):
        members = {who.number for who in entry.members}
        thinned = retired and members & set(fallen)
        out = [who for who in entry.members if thinned and _has_fallen(act, who)]
        if wanted & members or out == entry.members:
            chosen.append(entry)
        else:
            singles += out
    if not (chosen or singles):
        now = "retired" if retired else "in play"
        why = f"They are already {now}." if wanted else "None of them is out."
        raise Refusal(f"Nothing was changed. {why}" if wanted or fallen else "Tick an NPC.")
    seen = _in_sight(act)
    whole = [who for entry in chosen for who in entry.members]
    with noticing(act, *marking([*whole, *singles])):
        for who in whole:
            act.set(who, status=status)
        for who in singles:
            if not retired:
                _check_place_for(who)
            act.set(who, status=status, cut=retired)
    names = listed([*(entry.label for entry in chosen), *(who.name for who in singles)])
    first = chosen[0].first if chosen else singles[0]
    _finish(act, f"{'Retired' if retired else 'Brought back'} {names}", first, seen)


def _check_place_for(member: Character) -> None:
    squad = squads.entry_of(member)
    if squad.first.status != ACTIVE:
        raise Refusal(f"{member.squad} is retired. Bring the squad back first.")
    if len(squad.members) >= MOST_AT_ONCE:
        raise Refusal(f"{member.squad} is full: a squad can have {MOST_AT_ONCE} members.")
