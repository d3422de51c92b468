"""Maps, as a browser with no script uses them."""

import json
import re
from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from games.refusal import Refusal
from pbp import audience
from pbp.actions.campaigns import configuring, parties
from pbp.actions.characters import npcs, standing
from pbp.actions.maps import covers, markers, rendering, showing, uploading
from pbp.actions.pages.writing import write_page
from pbp.actions.posts import images, pictures
from pbp.actions.threads.starting import start_thread
from pbp.campaigns.models import Seat
from pbp.limits import quota
from pbp.maps import geometry
from pbp.maps.models import Map, Marker, Rendering
from pbp.queries import own_data
from pbp.queries.maps import ShownMap
from pbp.transfer import archive, exporting, importing
from pbp.transfer import maps as imported
from tests.web.map_pictures import NORTH_EAST, dungeon, has_planted_colour, pinned
from tests.web.pictures import png

OPEN, COVERED = (2000, 7000), (8000, 2000)
HTMX = {"HX-Request": "true"}


@pytest.fixture(autouse=True)
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path


def picture_for(person, path="t/1/map/"):
    return re.search(r'src="([^"]*/pictures/[^"]*)"', person.read(path))[1]


def listed(person, path="t/1/map/"):
    return set(re.findall(r'class="map-marker [^>]* aria-label="([^"]*)"', person.read(path)))


def add_npc(table, name):
    return int(npcs.add_npcs(table.gm.by, name, table.campaign.rulebook.quick_npc(2)).result)


def test_a_new_map_is_the_gms_alone_until_it_is_shown_and_again_once_replaced(table):
    def upload(form, data):
        return form.send(image=SimpleUploadedFile("map.png", data), name="The barrow")

    form = table.gm.form("upload-map", "t/1/map/pin/")
    refused = upload(form, b"%PDF-1.7").text
    assert "is not a JPEG" in refused and 'value="The barrow"' in refused
    before = table.player1.viewer.revision
    assert [upload(form, dungeon()).status_code for _ in range(2)] == [302, 302]
    map = Map.objects.get()
    assert table.player1.get(map.url).status_code == 404
    assert 'id="side-map"' not in table.player1.read() and table.player1.viewer.revision == before
    table.gm.form("map-showing", "t/1/map/").pressing("map-show").send()
    assert 'id="side-map"' in table.player1.read() and "The barrow" in table.reader.read("t/1/map/")
    upload(table.gm.form("change-map", f"{map.url}change/"), png())
    assert table.player1.get(map.url).status_code == 404
    assert table.campaign.images.count() == 1


@pytest.mark.one_database
@pytest.mark.parametrize("size", [(202, 102), (5002, 42)], ids=["as it is", "shrunk"])
def test_originals_that_differ_only_under_a_cover_give_the_same_file(size):
    originals = [dungeon(colour, size) for colour in ("magenta", "black")]
    stored = [pictures.encode(each, lossless=True) for each in originals]
    first, second = (pictures.covered(each, [NORTH_EAST], geometry.SPAN) for each in stored)
    assert stored[0] != stored[1] and first == second


def test_covered_pixels_reach_only_the_gms_by_any_address(table):
    configuring.configure(table.gm.by, {"public": True})
    map = pinned(table, person=table.cogm)
    original = table.url(f"i/{map.image.key}/")
    table.gm.write(f"![The lot]({original})")
    table.gm.send("gm/threads/1/notes/", {"body": f"![The lot]({original})"})
    addresses = [original, f"/pictures/{table.slug}/{map.image.key}/"]
    addresses += [picture_for(table.gm), picture_for(table.player1)]

    def seen(client):
        answers = [client.get(each) for each in addresses]
        return [has_planted_colour(a.getvalue()) for a in answers if a.status_code == 200]

    story = "story/?format=html&threads=1"
    assert seen(table.gm.client) == [True, True, False]
    assert "data:image/webp" in table.gm.read(story)
    assert picture_for(table.gm, "t/1/map/?as=players") == addresses[-1]
    Seat.objects.filter(pk=table.cogm.seat.pk).update(role=Seat.Role.PLAYER)
    table.gm.send(f"gm/members/{table.player1.seat.number}/view/")
    for client in (table.player1.client, table.reader.client, table.cogm.client, table.gm.client):
        assert seen(client) == [False]
    assert seen(Client()) == [False]
    assert original not in table.cogm.read("/accounts/storage/")
    assert "data:image/webp" not in table.cogm.read(story)


def test_an_earlier_picture_stops_working_and_a_failed_one_sends_nothing(table, monkeypatch):
    map = pinned(table)
    earlier = picture_for(table.player1)
    assert table.player1.get(earlier).status_code == 200
    table.gm.form("map-covers", "t/1/map/").pressing("map-cover-all").send()
    assert table.player1.get(earlier).status_code == 404
    later = picture_for(table.player1)
    with monkeypatch.context() as patch:
        patch.setattr(pictures, "_run", lambda *_: (pictures.Exit.UNREADABLE, b""))
        assert table.player1.get(later).status_code == 503
    assert table.player1.get(later).status_code == 200
    assert Rendering.objects.count() == 1
    used = quota.use_of(table.gm.user.pk).stored
    table.gm.form("delete-map", f"{map.url}change/").pressing("delete").send()
    assert not Rendering.objects.exists() and not table.campaign.images.exists()
    assert quota.use_of(table.gm.user.pk).stored < used


def test_rooms_are_uncovered_by_their_squares_and_undone_as_far_as_the_showing(table):
    map = pinned(table)

    def area(first, last):
        return table.gm.form("map-area", "t/1/map/").send(first=first, last=last, do="uncover")

    assert "Choose Uncover or Cover" in table.gm.form("map-area", "t/1/map/").send(first="A1").text
    refused = area("K1", "Z9").text
    assert "from A1 to T10" in refused and 'value="K1"' in refused
    assert "Uncovered P1 to T5." in table.gm.read(area(" t 5", "p1").url)
    stale = table.gm.form("map-covers", "t/1/map/").pressing("map-undo")
    area("K1", "")
    assert "have changed" in stale.send(htmx=True).text
    undo = table.gm.form("map-covers", "t/1/map/").pressing("map-undo")
    undo.send()
    assert "have changed" in undo.send(htmx=True, once="another").text
    map.refresh_from_db()
    assert map.covers == [[5000, 0, 7500, 5000]]
    covers.undo(table.gm.by, map, map.edition(map.covers))
    map.refresh_from_db()
    assert map.covers == [list(NORTH_EAST)]
    with pytest.raises(Refusal, match="left to undo"):
        covers.undo(table.gm.by, map, map.edition(map.covers))


@pytest.mark.one_database
def test_a_players_map_fits_the_open_part_and_their_character_starts_in_it(table):
    map = pinned(table)
    covers.paint(table.gm.by, map, geometry.WHOLE, cover=True)
    covers.paint(table.gm.by, map, (1000, 1000, 3000, 4000), cover=False)
    markers.add_marker(table.gm.by, map, COVERED, label="The vault")
    map.refresh_from_db()
    shown = ShownMap(table.player1.viewer, map)
    assert (shown.extent, shown.entrance) == ((1000, 1000, 3000, 4000), (2000, 2500))
    markers.add_marker(table.gm.by, map, (3200, 2000), character=2)
    shown = ShownMap(table.player1.viewer, map)
    assert (shown.extent, shown.entrance) == ((1000, 1000, 3200, 4000), (2700, 2000))
    assert ShownMap(table.gm.viewer, map).extent == geometry.WHOLE


@pytest.mark.one_database
def test_an_open_pane_stays_when_the_map_is_put_away(table):
    pinned(table, shown=False)
    assert 'data-pane="map"' in table.player1.read("t/1/poll/?side=map")


def test_a_places_new_page_refreshes_only_its_readers_and_is_in_the_gms_own_data(table):
    map, by = pinned(table), table.gm.by
    key = markers.add_marker(by, map, OPEN, label="The gate").result
    write_page(by, "Gate lore", "Old.", audience=audience.of([table.player1.seat.number]))
    players = table.player1, table.player2
    before = [each.viewer.revision for each in players]
    markers.edit_marker(by, map, key, "The gate", "Gate lore")
    assert [each.viewer.revision != was for each, was in zip(players, before, strict=True)] == [
        True,
        False,
    ]
    mine = json.loads("".join(own_data.as_json(table.gm.user)))
    assert (mine["maps"][0]["name"], mine["markers"][0]["label"]) == ("The barrow", "The gate")


sides = st.lists(st.integers(0, 6), min_size=2, max_size=2, unique=True).map(sorted)


@pytest.mark.one_database
@given(st.lists(st.tuples(sides, sides, st.booleans()), max_size=8))
def test_covers_are_exactly_what_was_painted_whatever_the_order(strokes):
    boxes, squares = [], set()
    for (left, right), (top, bottom), cover in strokes:
        boxes = geometry.repainted(boxes, (left, top, right, bottom), cover=cover)
        painted = set(product(range(left, right), range(top, bottom)))
        squares = squares | painted if cover else squares - painted
    again = []
    for x, y in squares:
        again = geometry.repainted(again, (x, y, x + 1, y + 1), cover=True)
    assert again == boxes
    every = product(range(6), repeat=2)
    assert {(x, y) for x, y in every if geometry.is_covered(boxes, x + 0.5, y + 0.5)} == squares


def test_a_player_places_and_moves_only_their_own_character_and_the_log_stays_quiet(table):
    map = pinned(table)
    posts, log = len(table.posts()), table.campaign.events.exclude(summary="").count()
    form = table.player1.form("map-place-1", "t/1/map/")
    assert form.send(square="b2").status_code == 302
    assert form.send(square="B2", character=2).status_code == 422
    address = f"{map.url}markers/{Marker.objects.get().key}/"
    assert listed(table.player2) == {"Brisa, B2, north-west"}
    assert "It is now at B2." in table.player1.read(address)
    table.player1.form("on-map", address).pressing("save").send(square="T1")
    assert listed(table.player2) == {"Brisa, T1, north-east"}  # under a cover, but of the party
    assert table.player1.send(address, {"x": 10_001, "y": 0}, headers=HTMX).status_code == 409
    assert table.player1.send(address, {"do": "hide"}, headers=HTMX).status_code == 409
    assert table.player2.send(address, {"square": "A1"}).status_code == 404
    assert (len(table.posts()), table.campaign.events.exclude(summary="").count()) == (posts, log)
    standing.hand_character(table.gm.by, table.player1.character, table.player2.seat)
    late = table.player1.send(address, {"square": "A1"})
    assert late.status_code == 404 and "was not made" in late.text
    assert table.player2.send(address, {"square": "A1"}).status_code == 302
    table.campaign.threads.update(locked=True)
    assert "locked" in table.player2.send(address, {"square": "A2"}).text


def test_markers_out_of_sight_leave_no_trace_until_they_come_into_it(table):
    gm, map = table.gm, pinned(table)
    parties.regroup(gm.by, [1], [], None, "The scouts")
    rat = add_npc(table, "Rat")
    portrait = images.upload(gm.by, png(), portrait_of=table.campaign.characters.get(number=rat))

    def trace():
        page = re.sub(r'value="\w{32,}"', "", table.player2.read("t/1/map/"))
        return page, table.player2.get(f"i/{portrait.key}/").status_code

    before = trace()
    hidden = markers.add_marker(gm.by, map, OPEN, character=rat, hidden=True).result
    place = markers.add_marker(gm.by, map, COVERED, label="The vault").result
    markers.add_marker(table.player1.by, map, COVERED, character=1)
    markers.move_marker(gm.by, map, hidden, (100, 100))
    markers.edit_marker(gm.by, map, place, "The tomb", "")
    covers.paint(gm.by, map, (6000, 0, 7000, 100), cover=True)
    assert trace() == before and before[1] == 404
    assert listed(table.player1) == {"Brisa, Q3, north-east"}
    markers.hide_marker(gm.by, map, hidden, False)
    table.campaign.characters.filter(number=rat).update(name="The prince, enchanted")
    assert listed(table.player2) == {"Rat, A1, north-west"} and trace()[1] == 200
    revision = table.player2.viewer.revision
    covers.paint(gm.by, map, geometry.WHOLE, cover=False)
    assert table.player2.viewer.revision > revision
    revision = table.player2.viewer.revision
    npcs.set_npcs_standing(gm.by, [rat], retired=True)
    assert listed(table.player2) == {"Brisa, Q3, north-east", "The tomb, Q3, north-east"}
    assert table.player2.viewer.revision > revision


def test_a_map_goes_to_another_scene_whole_and_is_only_for_that_scenes_readers(table):
    map = pinned(table)
    markers.add_marker(table.gm.by, map, OPEN, label="The gate")
    start_thread(table.gm.by, "Aside", "scene", who=audience.of([table.player1.seat.number]))
    picture = picture_for(table.player2)
    table.gm.form(f"pin-{map.key}", "t/3/map/pin/").pressing("pin").send()
    table.gm.form(f"pin-{map.key}", "t/1/map/pin/").pressing("unpin").send()
    assert listed(table.player1, "t/3/map/") == {"The gate, E8, south-west"}
    assert picture_for(table.player1, "t/3/map/") == picture
    for address in (map.url, picture, "t/3/map/"):
        assert table.player2.get(address).status_code == 404
    showing.take_down(table.gm.by, map)
    assert table.player1.get(map.url).status_code == 404


def test_a_place_leads_to_a_page_only_for_its_readers(table):
    key = write_page(table.gm.by, "The king’s tomb", "Dust.", audience=audience.GMS).result
    pinned(table)
    form = table.gm.form("map-place", "t/1/map/")
    form.send(label="A door", page="[[the KING's tomb]]", square="A1")
    assert key in table.gm.read("t/1/map/")
    seen = table.player1.read("t/1/map/")
    assert "A door" in seen and key not in seen and "KING" not in seen


def test_each_limit_is_named_and_none_stops_a_player(table, monkeypatch):
    map = pinned(table)
    for module, name in ((uploading, "MAPS"), (markers, "MARKERS"), (covers, "COVERS")):
        monkeypatch.setattr(module, f"MOST_{name}", 1)
    markers.add_marker(table.gm.by, map, OPEN, label="A trap", hidden=True)
    for attempt in (
        lambda: pinned(table),
        lambda: markers.add_marker(table.gm.by, map, OPEN, label="Another"),
        lambda: covers.paint(table.gm.by, map, (0, 0, 9, 9), cover=True),
    ):
        with pytest.raises(Refusal, match=r"can (have|be in) 1 "):
            attempt()
    markers.add_marker(table.player1.by, map, OPEN, character=1)


def test_a_map_whose_picture_is_removed_keeps_its_markers_for_the_next(table):
    map = pinned(table)
    markers.add_marker(table.gm.by, map, OPEN, label="The gate")
    table.gm.send("/accounts/storage/", {"picture": f"{table.slug}/{map.image.key}"})
    assert table.player1.get(map.url).status_code == 404
    page = table.gm.read(map.url)
    assert "Upload another" in page and "The gate" in page


def test_an_export_carries_a_map_with_its_covers_and_markers(table, tmp_path):
    map = pinned(table)
    markers.add_marker(table.gm.by, map, OPEN, character=1, hidden=True)
    with archive.creating(tmp_path / "out.zip", archive.EXPORT) as out:
        exporting.write(table.campaign, out)
    table.campaign.delete()
    with archive.opening(tmp_path / "out.zip", archive.EXPORT) as source:
        moved = importing.read(source).maps.get(pins__thread__number=1)
    assert list(moved.markers.values_list("character__name", "hidden")) == [("Brisa", True)]
    assert moved.is_open and not has_planted_colour(rendering.picture(moved, moved.covers))


def test_an_import_refuses_what_is_not_on_the_map(table):
    map = pinned(table)
    imported.check(table.campaign)
    for bad in ([[0, 0, 10_001, 5]], [[5, 0, 5, 5]], [[0, 0, 5]], [['"><b>', 0, 5, 5]], [7]):
        Map.objects.update(earlier_covers=[bad])
        with pytest.raises(Refusal, match="not rectangles"):
            imported.check(table.campaign)
    Map.objects.update(earlier_covers=None)
    map.markers.create(seat=map.seat, label="Far", x=10_001, y=0)
    with pytest.raises(Refusal, match="off its map"):
        imported.check(table.campaign)


def test_a_picture_in_pinned_notes_is_shown_to_that_threads_readers(table):
    start_thread(table.gm.by, "Aside", "scene", who=audience.of([table.player1.seat.number]))
    address = table.url(f"i/{images.upload(table.gm.by, png()).key}/")
    table.gm.send("gm/threads/3/notes/", {"body": f"![]({address})"})
    assert f'<img src="{address}" width="8"' in table.player1.read("t/3/")
    assert [each.get(address).status_code for each in (table.player1, table.player2)] == [200, 404]
