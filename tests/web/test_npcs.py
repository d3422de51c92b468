"""Adding and retiring NPCs, and the GM's library, as a browser without scripts would do it."""

import json
import zipfile
from io import BytesIO

import pytest
from django.core.files.storage import FileSystemStorage
from django.db import connection

from pbp import files
from pbp.actions.accounts import erasing
from pbp.actions.characters import library
from pbp.actions.posts import images
from pbp.characters.models import KeptNpc
from pbp.transfer import archive, exporting
from pbp.web.npcs import rows
from tests.web.routes import png

ADD = "characters/new/npc/"
ARMED = {"name": "Trooper", "number": 9, "count": 6, "f-weapon": "Rifle", "f-damage": 18}


@pytest.fixture
def torg(new_table, settings, tmp_path):
    """With six armed troopers, who are characters 3 to 8."""
    settings.MEDIA_ROOT = tmp_path
    table = new_table("torg")
    form = table.gm.form("add-new", ADD)
    assert [form.send(ARMED).status_code for _ in range(2)] == [302, 302]
    return table


def names(table):
    return [who.name for who in table.gm.state().npcs]


def hurt(table, number, **fields):
    form = table.gm.form("sheet", f"characters/{number}/edit/")
    assert form.send({f"f-{name}": value for name, value in fields.items()}).status_code == 302


def test_one_form_makes_an_armed_squad_which_every_list_shows_as_one_row(torg):
    troopers = torg.gm.state().npcs
    assert [(who.squad, who.sheet.weapons[0].damage) for who in troopers] == [("Trooper", 18)] * 6
    hurt(torg, 4, shock=3)
    hurt(torg, 5, dead="on")
    listed = torg.gm.read("characters/")
    assert "Trooper ×6" in listed
    assert "Trooper 2" not in listed
    for page in map(torg.gm.read, ("gm/", "t/1/side/?side=gm")):
        assert "4 unhurt, 1 hurt, 1 out" in page
        assert "<b>Trooper 2</b> 3 shock" in page
    voices = torg.gm.read().partition('name="speaker"')[2].partition("</select>")[0]
    assert voices.count("Trooper") == 1
    assert "Trooper" not in torg.player1.read("characters/")
    torg.gm.form().send(body="Halt!", speaker=3)
    assert torg.posts()[-1].speaker == "Trooper"
    players, _, met = torg.player1.read("characters/").partition("People we have met")
    assert "Trooper" not in players and met.count("Trooper") == 1 and ">Trooper<" in met

    torg.gm.form("head-count-3", "characters/4/").send(count=5)
    assert names(torg) == [f"Trooper {n}" for n in (1, 2, 4, 5, 6)]


@pytest.mark.parametrize(
    ("changes", "error"),
    [({"f-damage": ""}, "Rifle needs its damage"), ({"count": 31}, "less than or equal to 30")],
)
def test_a_refused_form_keeps_what_was_typed(torg, changes, error):
    form = torg.gm.form("add-new", ADD)
    response = form.send(ARMED | changes)
    assert (response.status_code, error in response.text) == (422, True)
    assert [form.again(response)[name] for name in ("name", "f-weapon")] == ["Trooper", "Rifle"]
    assert len(names(torg)) == 6


def test_the_fallen_are_retired_in_one_press_and_are_then_out_of_the_way(torg):
    copies = torg.gm.form("add-copy", ADD + "?copy=5")
    del copies.data["squad"]
    copies.send(count=2)
    assert names(torg)[6:] == ["Trooper 7", "Trooper 8"]
    for number in (3, 9, 10):
        hurt(torg, number, dead="on")
    form = torg.gm.form("retire", "characters/retire/")
    form.send()
    assert names(torg) == [f"Trooper {n}" for n in range(2, 7)]
    assert "already retired" in form.send(once="another tab").text
    for path in ("gm/", "t/1/", ADD, "names/"):
        assert "Trooper 7" not in torg.gm.read(path)
    in_play, _, folded = torg.gm.read("characters/").partition("Retired (2)")
    assert ("Trooper 7" in in_play, "Trooper 7" in folded) == (False, True)
    torg.gm.form("restore", "characters/").pressing("9").send()
    assert names(torg)[5:] == ["Trooper 7"]


def test_a_kept_squad_outlasts_its_campaign_and_arrives_unhurt_in_another(torg, new_table):
    hurt(torg, 3, wounds=1)
    images.upload(torg.gm.by, png(), portrait_of=torg.campaign.characters.get(number=3))
    keep = torg.gm.form("keep", "characters/3/")
    assert [keep.send().status_code for _ in range(2)] == [302, 302]
    torg.campaign.images.all().delete()

    other = new_table("torg", "nile")
    for _ in range(2):
        other.gm.form("add-kept", ADD).send()
    npcs = other.gm.state().npcs
    assert [who.squad for who in npcs] == ["Trooper"] * 6 + ["Trooper B"] * 6
    assert {(who.sheet.damage.wounds, who.sheet.weapons[0].name) for who in npcs} == {(0, "Rifle")}
    portrait = other.campaign.images.get().key
    assert other.campaign.characters.filter(portrait=portrait).count() == 12
    assert other.cogm.get(f"i/{portrait}/").getvalue().startswith(b"RIFF")
    assert "Trooper" not in new_table(slug="dare").gm.read(ADD)


def test_a_kept_portrait_is_stored_before_the_lock_or_no_npc_is_added(torg, monkeypatch):
    images.upload(torg.gm.by, png(), portrait_of=torg.campaign.characters.get(number=3))
    torg.gm.form("keep", "characters/3/").send()
    before, outside, depths = torg.campaign.characters.count(), len(connection.atomic_blocks), []

    def save(*_):
        depths.append(len(connection.atomic_blocks))
        raise files.Unavailable("it is down")

    monkeypatch.setattr(FileSystemStorage, "_save", save)
    assert "cannot reach its store of pictures" in torg.gm.form("add-kept", ADD).send().text
    assert depths == [outside] and torg.campaign.characters.count() == before


def test_an_entry_is_replaced_only_when_asked_and_can_be_renamed_and_removed(torg, monkeypatch):
    gm, keep = torg.gm, torg.gm.form("keep", "characters/3/")
    keep.send()
    hurt(torg, 3, armour=4)
    asked = keep.send()
    assert "already has Trooper" in asked.text
    assert KeptNpc.objects.get().sheet["armour"] == 0
    replace = gm.form("keep", "characters/3/keep/")
    assert keep.again(asked)["replacing"] == replace["replacing"]
    replace.send()
    entry = KeptNpc.objects.get()
    assert entry.sheet["armour"] == 4

    keep.send(name="Guard")
    monkeypatch.setattr(library, "MOST_KEPT", 2)
    assert "can hold 2 NPCs" in keep.send(name="Sentry").text
    page, stale = f"/library/{entry.key}/", gm.form("add-kept", ADD)
    assert "already has Guard" in gm.form("rename", page).send(name=" GUARD").text
    gm.form("rename", page).send(name="Sentry")
    assert "Sentry ×6" in gm.read("/library/")
    gm.form("remove", page).send()
    assert [each.name for each in KeptNpc.objects.all()] == ["Guard"]
    assert "no longer there" in stale.send(original=entry.key).text


def test_a_library_is_its_accounts_alone(torg):
    gm = torg.gm
    gm.form("keep", "characters/3/").send(name="Zanthor")
    key = KeptNpc.objects.get().key
    for path in ("/library/", ADD, "characters/3/keep/", "gm/log/", "/accounts/data.json"):
        assert "Zanthor" not in torg.cogm.read(path)
    assert torg.cogm.send(ADD, {"source": "library", "original": key}).status_code == 422
    assert "only NPCs" in gm.send("characters/1/keep/", {"name": "Brisa"}).text

    file = BytesIO()
    with archive.writing(file, archive.EXPORT) as out:
        exporting.write(torg.campaign, out)
    export = zipfile.ZipFile(file)
    assert b"Zanthor" not in b"".join(map(export.read, export.namelist()))
    [kept] = json.loads(gm.read("/accounts/data.json"))["library"]
    assert (kept["name"], kept["head_count"]) == ("Zanthor", 6)
    erasing.erase(gm.user)
    assert not KeptNpc.objects.exists()


def test_the_log_undoes_a_retirement_and_tells_no_player(torg):
    torg.gm.form("standing", "characters/5/").send()
    undo = f"gm/log/{torg.campaign.events.latest('id').key}/undo/"
    assert undo in torg.gm.read("gm/log/")
    assert "Trooper 6 comes back." in torg.gm.read(undo)
    torg.gm.send(undo)
    assert len(names(torg)) == 6
    assert "Trooper" not in torg.player1.read()


def test_a_crowded_panel_shows_the_newest_and_links_to_the_rest(torg, monkeypatch):
    monkeypatch.setattr(rows, "MOST_IN_PANEL", 8)
    torg.gm.send("characters/3/copy/")
    page = torg.gm.read("gm/")
    assert ("Trooper B ×6" in page, "<b>Trooper 1</b>" in page) == (True, False)
    assert "/characters/3/" in page.partition("Older NPCs (1)")[2].partition("Trooper ×6")[0]


def test_a_squads_fallen_are_retired_alone_and_one_can_be_brought_back(torg):
    for number in (3, 5):
        hurt(torg, number, dead="on")
    form = torg.gm.form("retire", "characters/retire/")
    form.send()
    assert names(torg) == [f"Trooper {n}" for n in (2, 4, 5, 6)]
    assert "Nothing was changed" in form.send(once="another tab").text
    assert "/characters/5/" in torg.gm.read("characters/4/")
    assert "taken off the squad’s head count" in torg.gm.read("t/1/side/?side=5")
    first, third = (torg.gm.form("rejoin", f"characters/{number}/") for number in (3, 5))
    third.send()
    assert names(torg) == [f"Trooper {n}" for n in range(2, 7)]
    assert torg.gm.state().sheet(5).damage.dead
    torg.gm.form("retire", "characters/retire/?all=1").send()
    assert names(torg) == [] and "Bring the squad back first" in first.send().text
