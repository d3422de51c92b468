"""A squad is one sheet and a head count, and each member keeps its own damage."""

import pytest

from games.refusal import Refusal
from games.registry import GAMES
from pbp.actions.characters import npcs, sheets, standing
from pbp.actions.play.undoing import undo
from pbp.actions.posts import images
from tests.web.routes import png

TORG = GAMES["torg"]


class Barracks:
    """A Torg campaign with three troopers, who are characters 3 to 5."""

    def __init__(self, table):
        self.table, self.gm = table, table.gm
        self.made = npcs.add_npcs(self.gm.by, "Trooper", TORG.quick_npc(9), 3, squad=True)

    def row(self, number):
        return self.table.campaign.characters.get(number=number)

    def present(self):
        return self.gm.state().npcs

    def names(self):
        return [who.name for who in self.present()]

    def edit(self, number, name="", **changes):
        row = self.row(number)
        sheet = TORG.sheet_type.model_validate(row.sheet).but(**changes)
        return sheets.edit_sheet(self.gm.by, row, name or row.name, row.sheet, sheet)

    def hurt(self, number, **damage):
        return self.edit(number, damage=TORG.sheet_type().damage.but(**damage))

    def resize(self, count):
        return npcs.resize_squad(self.gm.by, self.row(3), count)


@pytest.fixture
def squad(new_table):
    return Barracks(new_table("torg"))


def test_an_edit_reaches_every_member_and_leaves_each_its_damage(squad):
    squad.hurt(4, wounds=1)
    edit = squad.edit(3, "Guard 1", armour=5, possibilities=2)
    sheets.give_orders(squad.gm.by, squad.row(5), [TORG.orders[0].value])
    key = images.upload(squad.gm.by, png(), portrait_of=squad.row(4)).key

    def told():
        return [
            (w.name, w.squad, w.sheet.armour, w.sheet.possibilities, w.sheet.damage.wounds)
            for w in squad.present()
        ]

    assert told() == [(f"Guard {n}", "Guard", 5, 2, int(n == 2)) for n in (1, 2, 3)]
    assert all(who.orders == {TORG.orders[0].value} for who in squad.present())
    assert {squad.row(n).portrait for n in (3, 4, 5)} == {key}

    squad.resize(4)
    undo(squad.gm.by, edit)
    assert told() == [(f"Trooper {n}", "Trooper", 0, 0, int(n == 2)) for n in (1, 2, 3, 4)]


def test_the_fallen_are_cut_first_and_only_the_unhurt_are_called_back(squad):
    squad.hurt(3, dead=True)
    squad.resize(1)
    assert squad.names() == ["Trooper 2"]
    raised = squad.resize(3)
    assert squad.names() == ["Trooper 2", "Trooper 3", "Trooper 4"]
    assert not any(who.sheet.damage.dead for who in squad.present())
    undo(squad.gm.by, raised)
    assert squad.names() == ["Trooper 2"]
    for count, reason in [(0, "from 1 to 30"), (31, "from 1 to 30"), (1, "already 1")]:
        with pytest.raises(Refusal, match=reason):
            squad.resize(count)
    with pytest.raises(Refusal, match="Raise its head count"):
        standing.set_standing(squad.gm.by, squad.row(3), "active")


def test_a_squad_is_retired_and_brought_back_as_one_and_no_undo_splits_it(squad):
    lowered = squad.resize(2)
    standing.set_standing(squad.gm.by, squad.row(4), "retired")
    assert squad.names() == []
    with pytest.raises(Refusal, match="squad Trooper has changed since"):
        undo(squad.gm.by, lowered)
    with pytest.raises(Refusal, match="Bring the squad back first"):
        squad.resize(5)
    back = npcs.set_npcs_standing(squad.gm.by, [3], retired=False)
    assert squad.names() == ["Trooper 1", "Trooper 2"]
    undo(squad.gm.by, back)
    assert squad.names() == []


def test_a_copy_is_another_whole_squad_unhurt_whose_name_cannot_be_taken(squad):
    squad.hurt(3, shock=4)
    copy = sheets.copy_npc(squad.gm.by, squad.row(3))
    copies = squad.present()[3:]
    assert [(w.name, w.squad) for w in copies] == [(f"Trooper B {n}", "Trooper B") for n in "123"]
    assert not any(who.sheet.damage.shock for who in copies)
    with pytest.raises(Refusal, match="already a squad called trooper b"):
        squad.edit(3, "trooper b")
    npcs.add_npcs(squad.gm.by, "Guard 2", TORG.quick_npc(8))
    with pytest.raises(Refusal, match="already a character called Guard 2"):
        squad.edit(3, "Guard")
    undo(squad.gm.by, copy)
    assert squad.names() == ["Trooper 1", "Trooper 2", "Trooper 3", "Guard 2"]


def test_players_pages_refresh_only_when_an_npc_leaves_their_sight(squad):
    player = squad.table.player1
    before = player.viewer.revision
    squad.resize(2)
    assert player.viewer.revision == before
    squad.gm.move("introduce", about=3)
    before = player.viewer.revision
    npcs.set_npcs_standing(squad.gm.by, [3], retired=True)
    assert player.viewer.revision > before


def test_copies_are_numbered_past_the_names_in_use_and_up_to_the_limit(table, monkeypatch):
    sheet = table.campaign.rulebook.quick_npc(2)
    for name, count in [("Rat", 1), ("RAT 3", 1), ("Rat", 2), ("Bat", 2)]:
        npcs.add_npcs(table.gm.by, name, sheet, count)
    names = [who.name for who in table.gm.state().npcs]
    assert names == ["Rat", "RAT 3", "Rat 2", "Rat 4", "Bat 1", "Bat 2"]
    with pytest.raises(Refusal, match="has no squads"):
        npcs.add_npcs(table.gm.by, "Rat", sheet, 2, squad=True)
    monkeypatch.setattr(npcs, "MOST_CHARACTERS", 9)
    with pytest.raises(Refusal, match="room for 1 more"):
        npcs.add_npcs(table.gm.by, "Rat", sheet, 2)
    sheets.make_npc(table.gm.by, "Cat", sheet)
    with pytest.raises(Refusal, match="no room for more"):
        sheets.make_character(table.player1.by, "Odo", sheet)
