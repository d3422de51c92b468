"""Weapons, from the sheet to the pool, and an NPC's own disposition."""

import pytest

from games import fields, moves
from games.torchbearer import GAME
from games.torchbearer.conflict.procedure import Conflict
from games.torchbearer.inventory import Item
from games.torchbearer.sheet import Sheet
from games.torchbearer.weapons import MOST_WEAPONS, Bonus
from tests.games.torchbearer.delve import ADA, BO, CY, GM, RAT, Delve, dice, refused


def saved(sheet, *, npc=False, **changes):
    layout = GAME.sheet_fields(sheet, npc=npc)
    return GAME.read_sheet(sheet, fields.read(layout, fields.filled(layout, changes)))


def arm(t, who, name, **cells):
    """Typed on the sheet, and for a player's character put on the belt too."""
    sheet, npc = t.sheet(who), t.table.characters[who].npc
    key = f"weapon_{len(sheet.weapons)}"
    sheet = saved(sheet, npc=npc, **{key: name}, **{f"{key}_{c}": v for c, v in cells.items()})
    if not (npc or cells.get("innate")):
        sheet = sheet.but(items=(*sheet.items, Item(name=name, slot="Belt")))
    t.table = t.table.with_sheet(who, sheet)


def start(t, kind="kill", foes=(RAT,), disposition=30):
    t.move(GM, "conflict", type=kind, foes=foes, party=[ADA, BO], disposition=disposition)
    t.move(ADA, "roll", faces=dice(0, int(t.pool()[0])))


def script(t, ours="Attack", theirs="Feint", **picks):
    """Ada takes every action. Against a Feint, an Attack is the only roll."""
    t.move(ADA, "script", actor_2=ADA, **{f"action_{n}": ours for n in (1, 2, 3)}, **picks)
    t.move(GM, "script", **{f"action_{n}": theirs for n in (1, 2, 3)})


def asked(t, by, key="script"):
    return fields.prefilled(t.offer(by, key).fields)


@pytest.mark.parametrize(
    ("typed", "bonus"),
    [("+1D", (1, 0)), (" − 1 S", (0, -1)), ("2d, +1s", (2, 1)), ("–", (0, 0)), ("+0D", (0, 0))],
)
def test_a_bonus_is_read_however_it_is_typed_and_survives_an_untouched_form(typed, bonus):
    sheet = saved(Sheet(), weapon_0="Flail", weapon_0_feint=typed)
    assert sheet.weapons[0].bonus("Feint") == Bonus(dice=bonus[0], successes=bonus[1])
    assert saved(sheet) == sheet
    assert saved(sheet, weapon_0="").weapons == ()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"weapon_0": "Flail", "weapon_0_attack": "+1"}, "Attack: “\\+1” is not dice"),
        ({"weapon_0": "Flail", "weapon_0_attack": "+1D +1D"}, "is not dice"),
        ({"weapon_0": "Flail", "weapon_0_defend": "+11D"}, "at most 10"),
        ({"weapon_0_attack": "+1D"}, "new weapon a name"),
        ({"weapon_0": "Flail", "weapon_1": " FLAIL"}, "on the sheet already"),
    ],
)
def test_a_weapon_that_cannot_be_kept_is_refused(changes, reason):
    with refused(reason):
        saved(Sheet(), **changes)


def test_a_full_sheet_has_no_row_for_another_weapon():
    sheet = saved(Sheet(), weapon_0="Flail")
    full = tuple(sheet.weapons[0].but(name=f"Flail {n}") for n in range(MOST_WEAPONS))
    names = fields.prefilled(GAME.sheet_fields(sheet.but(weapons=full), npc=False))
    assert (f"weapon_{MOST_WEAPONS - 1}" in names, f"weapon_{MOST_WEAPONS}" in names) == (
        True,
        False,
    )


def test_ones_only_weapon_is_used_unasked_and_shows_in_the_working_and_odds(t):
    arm(t, ADA, "Flail", attack="+1D +1s")
    start(t)
    assert "weapon_1" not in asked(t, ADA)
    script(t)
    preview = t.preview(ADA, "roll")
    assert preview.lines == ["Fighter 3 + Flail 1 + Flail 1s = 4D +1s"]
    assert dict(preview.odds)["for 1 success or more"] == pytest.approx(15 / 16)
    with refused("counts as the weapon"):
        t.move(ADA, "roll", gear="Flail")
    t.move(ADA, "roll", faces=dice(2, 4))
    assert "Ada’s Attack with Flail against Rat’s Feint" in t.said()
    assert t.procedure.teams[1].disposition == 27


def test_a_weapon_counts_only_for_its_action_and_its_kind_of_conflict(t):
    arm(t, ADA, "Flail", attack="+1D")
    arm(t, ADA, "Sharp tongue", feint="+2D", use="arguments", innate=True)
    start(t, "convince")
    script(t, "Feint", "Defend")
    assert t.pool() == "4D"
    t.move(GM, "cancel")
    start(t)
    script(t, "Feint", "Defend")
    assert t.pool() == "3D"


@pytest.mark.parametrize(("pick", "pool"), [("Maul", "2D -1s"), ("", "3D")])
def test_a_weapon_with_a_drawback_can_be_left_aside(t, pick, pool):
    arm(t, ADA, "Maul", attack="-1D -1s")
    start(t)
    script(t, weapon_1=pick)
    assert t.pool() == pool


def two_weapons(t):
    arm(t, ADA, "Flail", attack="+1D")
    arm(t, ADA, "Hook", attack="+2D")
    arm(t, RAT, "Teeth", attack="+1D")
    arm(t, RAT, "Tail", attack="+1s")


def test_a_pick_is_as_secret_as_the_script():
    def seen(by, **pick):
        t = Delve()
        two_weapons(t)
        start(t)
        t.move(by, "script", **pick)
        card = t.card(gm=True) if by else t.card(ADA)
        return card, t.lines, t.told(), t.table.party, t.table.characters

    assert seen(ADA, weapon_1="Flail") == seen(ADA, weapon_1="Hook")
    assert seen(GM, weapon_4="Teeth") == seen(GM, weapon_4="Tail")


def test_the_last_pick_is_offered_for_the_next_script_and_the_next_conflict(t):
    two_weapons(t)
    start(t)
    script(t, weapon_1="Hook")
    for _ in range(3):
        t.move(ADA, "roll", faces=dice(0, 5))
    assert asked(t, ADA)["weapon_1"] == ["Hook"]
    t.move(GM, "compromise")
    start(t)
    assert asked(t, ADA)["weapon_1"] == ["Hook"]


def test_a_weapon_goes_with_its_item(t):
    arm(t, ADA, "Flail", attack="+1D")
    start(t)
    script(t)
    t.edit(ADA, items=())
    t.edit(BO, items=(Item(name="flail", slot="Belt"),))
    t.keep(moves.settle(t.table))
    assert (t.pool(), t.card().sides[0].modifiers) == ("3D", [])
    assert GAME.sheet_view(t.table, BO).weapons == [("Flail", "Attack +1D, in fights")]
    assert "Not in the inventory" in GAME.sheet_view(t.table, ADA).weapons[0][1]
    for _ in range(3):
        t.move(ADA, "roll", faces=dice(0, 3))
    script(t, actor_1=BO)
    assert "+ Flail 1" in t.preview(BO, "roll").lines[0]


def test_an_npcs_weapon_is_named_but_lends_and_shows_no_numbers(t):
    arm(t, RAT, "Teeth", attack="+2D")
    t.edit(ADA, items=(Item(name="Teeth", slot="Belt"),))
    assert GAME.sheet_view(t.table, ADA).weapons == []
    start(t)
    script(t, "Feint", "Attack")
    assert t.card(ADA).sides[0].modifiers == ["With Teeth"]
    t.move(ADA, "face", faces=dice(0, 5))
    assert t.entries[-1].workings == ["5D"]


def test_disarming_takes_the_weapon_for_the_conflict_and_a_void_gives_it_back(t):
    two_weapons(t)
    start(t)
    t.move(ADA, "script", action_1="Maneuver", actor_2=ADA)
    t.move(GM, "script", action_1="Feint")
    t.move(ADA, "roll", faces=dice(3, 5) + dice(0, 3))
    t.move(ADA, "maneuver", effect="disarm")
    assert "Ada maneuvers: disarm Rat of Teeth." in t.said()
    assert (t.pool(RAT), t.card().teams[1].members[0].lost) == ("3D", ["Teeth"])
    for _ in range(2):
        t.move(ADA, "roll", faces=dice(0, 4) + dice(0, 3))
    assert "Rat uses Tail" in t.offer(GM, "script").hint
    t.void(1)
    assert t.procedure.teams[1].lost == ()


def test_a_maneuver_may_disarm_another_whose_weapon_has_been_seen(t):
    toad = t.seat("Toad", GAME.quick_npc(2), npc=True)
    newt = t.seat("Newt", GAME.quick_npc(2), npc=True)
    arm(t, RAT, "Teeth", attack="+1D")
    arm(t, newt, "Sting", attack="+1D")
    start(t, foes=[RAT, toad, newt])
    t.move(ADA, "script", action_2="Maneuver", actor_2=ADA)
    t.move(GM, "script", action_1="Feint", action_2="Feint")
    t.move(ADA, "roll", faces=dice(0, 3))
    t.move(ADA, "roll", faces=dice(3, 5) + dice(0, 4))
    targets = t.offer(ADA, "maneuver").fields[1].options
    assert [each.label for each in targets] == ["Toad", "Rat of Teeth"]
    t.move(ADA, "maneuver", effect="disarm", target=RAT)
    assert t.procedure.teams[1].lost == ((RAT, "Teeth"),)


def own_disposition(t, **numbers):
    t.table = t.table.with_sheet(RAT, saved(t.sheet(RAT), npc=True, **numbers))


@pytest.mark.parametrize(("kind", "total"), [("hunt", 8), ("capture", 8), ("kill", 12)])
def test_an_npcs_own_disposition_takes_no_roll_and_a_point_for_each_ally(t, kind, total):
    own_disposition(t, disposition_capture=7, disposition_kill=11)
    toad = t.seat("Toad", GAME.quick_npc(2), npc=True)
    t.move(GM, "conflict", type=kind, foes=[RAT, toad])
    assert (t.procedure.teams[1].start, t.entries, t.waiting()) == (total, [], {(ADA, "roll")})


def test_the_gm_can_set_another_disposition_and_one_that_is_lacking_is_rolled(t):
    own_disposition(t, disposition_kill=11)
    t.move(GM, "conflict", type="kill", disposition=4)
    assert t.card(ADA).teams[1].start == 4
    t.move(GM, "conflict", type="trick", faces=dice(1, 3))
    assert t.waiting() == {(ADA, "roll")}


def test_players_see_only_what_an_npcs_own_disposition_has_lost():
    def seen(number, **onlooker):
        t = Delve()
        own_disposition(t, disposition_kill=number)
        start(t, disposition=None)
        t.move(ADA, "script", actor_2=ADA)
        t.move(GM, "script", action_1="Feint", action_2="Defend")
        t.move(ADA, "roll", faces=dice(2, 3))
        t.move(ADA, "roll", faces=dice(0, 3) + dice(1, 3))
        t.move(GM, "points", points_4=number - 3)
        return t.card(**onlooker), t.told(**onlooker), t.said()

    assert seen(11) == seen(17)
    assert seen(11)[0].teams[1].losses == "down by 3"
    assert seen(11, gm=True)[0].teams[1].disposition == 8
    assert "Attack against Feint — 2 damage, leaving 9" in seen(11, gm=True)[1]


def test_a_wait_for_scripts_names_those_who_have_yet_to_lock(t):
    start(t)
    assert t.told()[-1] == "Exchange 1 — waiting for Ada and the GM to script"
    t.recast(ADA, away=True)
    t.move(GM, "script")
    assert t.told()[-1] == "Exchange 1 — waiting for Bo to script"


def test_a_lone_actor_is_not_asked_who_acts(t):
    t.move(GM, "conflict", party=[CY], captain=CY, disposition=4)
    assert list(asked(t, GM)) == ["action_1", "action_2", "action_3", "unattended"]


def without(value, names):
    if isinstance(value, dict):
        return {key: without(each, names) for key, each in value.items() if key not in names}
    return [without(each, names) for each in value] if isinstance(value, list) else value


def test_a_conflict_from_before_weapons_goes_on_unarmed_until_the_next_script(t):
    start(t)
    script(t)
    stored = without(t.procedure.model_dump(mode="json"), {"weapons", "lost", "weapon", "guessing"})
    for attempt in stored["bout"]["attempts"]:
        del attempt["terms"]["action"]
    t.table = t.table.with_procedure(Conflict.model_validate(stored))
    arm(t, ADA, "Flail", attack="+1D")
    for _ in range(3):
        t.move(ADA, "roll", faces=dice(1, 3))
    script(t)
    assert t.pool() == "4D"
