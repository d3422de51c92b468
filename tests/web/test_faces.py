"""NPCs' public faces, characters' notes, and the notebook's pane."""

import re

import pytest
from django.apps import apps

from pbp import audience
from pbp.access.faces import faces
from pbp.actions.characters import npcs, sheets, standing
from pbp.actions.characters.faces import set_face
from pbp.actions.pages.writing import write_page
from pbp.actions.play import undoing
from pbp.actions.posts import images
from pbp.actions.threads import starting
from pbp.faces import appearances
from pbp.faces.models import Appearance
from pbp.queries.faces import address
from tests.web.pictures import png


def add(table, name, count=1, **options):
    sheet = table.campaign.rulebook.quick_npc(3)
    number = npcs.add_npcs(table.gm.by, name, sheet, count, **options).result
    return table.campaign.characters.get(number=number)


def met(person):
    return sorted(npc.called for npc in faces(person.viewer))


def rename(table, npc, name):
    sheet = table.campaign.rulebook.sheet_type.model_validate(npc.sheet)
    sheets.edit_sheet(table.gm.by, npc, name, npc.sheet, sheet)


def test_an_npc_is_nowhere_until_met_and_then_only_for_who_met_them(table, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    npc = add(table, "Warden Oss")
    portrait = f"i/{images.upload(table.gm.by, png(), portrait_of=npc).key}/"
    text = "Tall and grey. [gm]A traitor.[/gm]"
    page = write_page(table.gm.by, "", text, kind="face", character=npc).result
    face = address(table.slug, npc)
    who = audience.of([table.player1.seat.number])
    cellar = int(starting.start_thread(table.gm.by, "The cellar", "scene", who=who).result)
    post = table.gm.write("Halt.", cellar, character=npc.number)

    for path in (face, portrait, f"notebook/p/{page}/"):
        assert table.player2.get(path).status_code == 404
    for path in ("characters/", "characters/people/", "notebook/", "t/1/notebook/"):
        assert "Warden Oss" not in table.player2.read(path)
        assert face in table.player1.read(path)
    assert face in table.player1.read(f"t/{cellar}/")
    shown = table.player1.read(face)
    assert "Tall and grey." in shown and f"p/{post.key}/" in shown and "A traitor" not in shown
    assert table.player1.get(f"characters/{npc.number}/").status_code == 404
    assert "Only player1 can look them up" in table.gm.read(f"characters/{npc.number}/")

    table.gm.form("face", f"characters/{npc.number}/").pressing("shown").send()
    assert table.player2.get(portrait).status_code == 200
    assert "The cellar" not in table.player2.read(face)


@pytest.mark.one_database
def test_a_concealed_npc_loses_its_face_and_only_those_who_had_it_notice(table):
    npc = add(table, "Warden Oss")
    table.gm.write("[private=Brisa]Psst[/private]", character=npc.number)
    face, revision = address(table.slug, npc), table.player2.viewer.revision
    table.gm.form("face", f"characters/{npc.number}/").pressing("concealed").send()
    assert table.player1.get(face).status_code == 404 and face not in table.player1.read()
    table.gm.form("face", f"characters/{npc.number}/").pressing("met").send()
    assert (met(table.player1), met(table.player2)) == (["Warden Oss"], [])
    assert table.player2.viewer.revision == revision


def test_a_new_name_is_known_only_to_those_who_have_heard_it(table):
    npc = add(table, "The stranger")
    page = write_page(table.gm.by, "", "Hooded.", kind="face", character=npc).result
    table.gm.write("Good evening.", character=npc.number)
    rename(table, npc, "Duke Orsino")
    write_page(table.gm.by, "", "Still hooded.", kind="face", character=npc)
    table.gm.write("[private=Brisa]It is I.[/private]", character=npc.number)
    assert (met(table.player1), met(table.player2)) == (["Duke Orsino"], ["The stranger"])
    for path in ("", "history/"):
        assert "Orsino" not in table.player2.read(f"notebook/p/{page}/{path}")
    table.gm.form("face", f"characters/{npc.number}/").pressing("shown").send()
    npcs.set_npcs_standing(table.gm.by, [npc.number], retired=True)
    assert met(table.player2) == ["Duke Orsino"]


@pytest.mark.one_database
def test_a_conflict_introduces_its_foes_but_not_their_copies(new_table):
    table = new_table("torchbearer")
    add(table, "Rat", 3)
    table.gm.move("conflict", foes=["3", "4"], captain=1, party=["1"], disposition=5, type="kill")
    assert met(table.player2) == ["Rat 1", "Rat 2"]


@pytest.mark.one_database
def test_undoing_the_making_of_a_shown_npc_takes_its_face_away(table):
    npc, making = add(table, "Rat"), table.campaign.events.latest("id")
    set_face(table.gm.by, npc, "shown")
    assert met(table.reader) == ["Rat"]
    undoing.undo(table.gm.by, making)
    assert met(table.reader) == []


def test_a_squad_is_one_face_even_in_a_campaign_from_before_faces(torg_table):
    table = torg_table
    add(table, "Trooper", 2, squad=True)
    first = add(table, "Shock Trooper", 3, squad=True)
    table.gm.move("introduce_squad", about=first.number)
    assert met(table.player1) == ["Shock Trooper"]
    table.gm.write("Halt!", character=first.number + 2)
    table.gm.write("[gm]Not yet.[/gm]", character=3)
    Appearance.objects.all().delete()
    appearances.fill(apps, table.campaign.pk)
    assert met(table.player1) == ["Shock Trooper"]
    [link] = set(re.findall(r'class="who" href="([^"]+/people/\w+/)"', table.player1.read()))
    assert "2 posts" in table.player1.read(link)


@pytest.mark.one_database
def test_a_characters_notes_follow_it_to_its_next_player_and_leave_no_sign(table):
    def seen_by(person):
        pages = person.read("characters/1/") + person.read("t/1/side/?side=1")
        return re.sub(r'name="(csrfmiddlewaretoken|once)" value="\w+"', "", pages)

    brisa = table.player1.character
    seen_by(table.player2)
    before = seen_by(table.player2)
    write_page(table.player1.by, "", "She is the heir.", kind="notes", character=brisa)
    assert seen_by(table.player2) == before
    assert [seen_by(each).count("She is the heir.") for each in (table.player1, table.gm)] == [2, 2]
    standing.hand_character(table.gm.by, brisa, table.player2.seat)
    assert "the heir" in seen_by(table.player2) and "the heir" not in seen_by(table.player1)


@pytest.mark.one_database
def test_the_pane_cuts_a_long_folder_and_counts_only_what_its_reader_sees(table):
    for number in range(10):
        who = audience.EVERYONE if number else audience.GMS
        write_page(table.gm.by, f"Room {number}", "Dust.", folder="The barrow", audience=who)
    pane = table.player1.read("t/1/notebook/")
    assert "All 9 pages" in pane and "Room 8" in pane and "Room 9" not in pane
    whole = table.player1.read("t/1/notebook/?folder=the+BARROW")
    assert "Room 9" in whole and "Room 0" not in whole
