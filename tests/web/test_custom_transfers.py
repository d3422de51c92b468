"""A campaign of the custom game, exported in the middle of play."""

import pytest

from games import clocks, fields
from games.custom.sheet import Sheet, unspent
from games.dice import verify
from games.refusal import Refusal
from pbp.actions.campaigns import designing
from pbp.actions.characters import sheets
from pbp.actions.clocks import changing
from pbp.actions.play import moves
from pbp.actions.rolls import saving
from pbp.campaigns.models import Campaign
from pbp.play.models import Wait
from pbp.rolls.models import Entry, SavedRoll
from pbp.transfer import archive, exporting, importing
from tests.games.custom.designs import design, field
from tests.hosting.files import Unpacked, assert_carries_on

pytestmark = pytest.mark.usefixtures("unchecked_queries")
BRISA, ZOE, OGRE = 1, 2, 3
DESIGN = design(field("number", "Zomen", hidden=True, roll="1d20+{Zomen}"), start="d20")
KEYS = {each.name: each.key for each in DESIGN.every_field()}


def exported(campaign, path):
    with archive.creating(path, archive.EXPORT) as out:
        exporting.write(campaign, out)
    return path


def imported(path):
    with archive.opening(path, archive.EXPORT) as source:
        return importing.read(source)


def redesign(table, token):
    edit = table.campaign.rulebook.designer.edit(token)
    designing.edit_design(table.gm.by, token, fields.prefilled(edit.fields))


def waits():
    return sorted(Wait.objects.values_list("who", "what"))


@pytest.fixture
def table(new_table):
    """Brisa has rolled, Zoë has yet to, and one of three has taken a turn."""
    table = new_table("custom", design=DESIGN)
    gm, brisa = table.gm, table.player1.character
    sheet = Sheet(
        numbers={KEYS["Zomen"]: 4321},
        texts={KEYS["Concept"]: "A tinker", KEYS["Secret"]: "zdebt"},
        rows={KEYS["Gear"]: [{KEYS["Item"]: name} for name in ("Rope", "Lamp")]},
    )
    sheets.edit_sheet(gm.by, brisa, brisa.name, brisa.sheet, sheet)
    redesign(table, f"remove-field-{KEYS['Concept']}")
    sheets.make_npc(gm.by, "Ogre", Sheet(usual=3))
    changing.tick_clock(gm.by, changing.add_clock(gm.by, "Alarm", 6).result)
    changing.add_clock(gm.by, "Zdoom", 4, hidden=True)
    saving.save(table.player1.seat, "Zaxe", "1d20+5")
    gm.move("start_order", way="singly", first="once", npcs=[OGRE])
    gm.move("end_turn")
    gm.move("call", who=[BRISA, ZOE], skill="Zomen", target=7654, hidden=True)
    ticks = [each.name for each in fields.flatten(table.player1.find("roll").offer.fields)]
    stays = {name: False for name in ticks if name.startswith("end_turn")}
    table.player1.move("roll", **{f"spend_{KEYS['Luck']}": 2}, **stays)
    return table


def test_it_comes_back_whole_keeps_its_secrets_and_plays_on(table, tmp_path):
    gm, before = table.gm, table.campaign
    was = gm.state(), clocks.read(before.clocks), waits()
    dict(was[0].characters)  # which are read only when asked for
    users = dict(before.seats.values_list("number", "user"))
    log = gm.read("rolls.json")
    path = exported(before, tmp_path / "first.zip")
    before.delete()

    campaign = table._campaign = imported(path)
    assert_carries_on(Unpacked(exported(campaign, tmp_path / "again.zip")), Unpacked(path))
    for number, user in users.items():
        campaign.seats.filter(number=number).update(user=user)
    now = gm.state()
    for part in ("settings", "party", "procedures", "session", "next_id"):
        assert getattr(now, part) == getattr(was[0], part)
    assert all(now.sheet(who) == was[0].sheet(who) for who in (BRISA, ZOE, OGRE))
    assert (clocks.read(campaign.clocks), waits()) == was[1:]
    assert not SavedRoll.objects.exists()  # they are a player's own, and a GM holds the file

    pages = ("t/1/?page=last", "t/1/side/", "characters/1/", "rolls/")
    to_gm, to_zoe = ("".join(map(each.read, pages)) for each in (gm, table.player2))
    for secret in ("Zomen 4321", "zdebt", "Zdoom", "arget 7654"):
        assert secret in to_gm
        assert secret not in to_zoe

    assert "A tinker" not in to_gm
    redesign(table, f"restore-field-{KEYS['Concept']}")
    assert "A tinker" in table.player2.read("characters/1/")
    moves.void(gm.by, Entry.objects.filter(kind="roll").latest("n"), "Cocked")
    assert unspent(DESIGN, gm.state().sheet(BRISA), KEYS["Luck"]) == 3
    for _ in range(2):
        gm.move("end_turn")
    assert "Round 2" in table.player2.read()
    table.player2.move("roll")
    gm.move("rule", twist="The rope snaps")
    assert "The rope snaps" in table.player1.read()
    verify.check(gm.read("rolls.json"), against=log, accept_keys=[importing.key_of(campaign)])


def _state(file, kind):
    return file.first("play.procedure", kind=kind)["state"]


def _campaign(file):
    return file.first("campaigns.campaign")


def _field(file, name):
    every = (each for part in _campaign(file)["rules"]["sections"] for each in part["fields"])
    return next(each for each in every if each["name"] == name)


def _entrant(file):
    return _state(file, "turns")["order"]["entrants"][0]


SPOILT = {
    "'who': there is no character 99": lambda f: _state(f, "test").update(who=99),
    "no such roll": lambda f: _state(f, "test")["throw"]["rolled"].update(entry=99),
    "not that of its dice": lambda f: _state(f, "test")["throw"]["rolled"]["result"].update(
        total=0
    ),
    "members.0': there is no character 99": lambda f: _entrant(f).update(members=[99]),
    "'cast.0': there is no": lambda f: f.first("campaigns.party")["state"].update(cast=[99]),
    "sheet of character 1": lambda f: f.first("characters.character")["sheet"].update(rows=[1]),
    "design breaks the rules.*Defence": lambda f: _field(f, "Defence").update(formula="{Defence}"),
    "design breaks the rules.*Nonesuch": lambda f: _field(f, "Wits").update(roll="1d6+{Nonesuch}"),
    "clocks": lambda f: next(iter(_campaign(f)["clocks"].values())).update(filled=99),
}


def test_spoilt_state_is_refused_with_the_cause_and_leaves_nothing(table, tmp_path):
    path = exported(table.campaign, tmp_path / "sound.zip")
    table.campaign.delete()
    for cause, spoil in SPOILT.items():
        file = Unpacked(path)
        spoil(file)
        with pytest.raises(Refusal, match=cause):
            imported(file.pack(tmp_path / "spoilt.zip"))
        assert not Campaign.objects.exists()
