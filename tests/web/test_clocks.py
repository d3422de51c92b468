"""Clocks: the GM ticks, the table sees the open ones, and a hidden one betrays nothing."""

import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games import clocks
from games.refusal import Refusal
from pbp.actions.clocks import changing
from pbp.actions.play.undoing import undo
from pbp.campaigns.models import Campaign
from pbp.threads.models import Part, Thread
from pbp.transfer import archive, exporting, importing, values
from pbp.web.dials import dial
from tests.table import Form

pytestmark = pytest.mark.one_database
SIDE = "t/1/side/"


def add(table, name="Alarm", segments=6, **more):
    return changing.add_clock(table.gm.by, name, segments, **more).result


def clock(table, key):
    return clocks.read(table.campaign.clocks)[key]


def lines(table, thread=1):
    parts = Part.objects.filter(post__thread=table.thread(thread), text__contains="clock")
    return list(parts.order_by("id").values_list("text", flat=True))


def press(person, key, do, path=SIDE, **options):
    form = person.form(f"clock-{key}", path)
    assert do in [each.get("value") for each in form.buttons.values()]
    return form.send(do=do, **options)


def words(response):
    return unescape(response.content.decode())


def scene(table, **details):
    number = table.campaign.threads.count() + 1
    details = {"party": table.thread().party, "kind": Thread.Kind.SCENE, **details}
    Thread.objects.create(campaign=table.campaign, number=number, title="Apart", **details)
    return number


def test_with_no_clocks_a_player_sees_nothing_and_a_gm_one_link(table):
    assert "clock" not in table.player1.read().lower()
    for page in ("t/1/", "t/1/side/?side=gm", "gm/"):
        assert re.findall(r">([^<>]*[Cc]lock[^<>]*)<", table.gm.read(page)) == ["Add a clock"]


def test_a_clock_is_added_ticked_and_filled_in_sight_of_the_table(table):
    table.gm.form("add-clock", "gm/clocks/add/?scene=1").send(name=" The  alarm ", segments=4)
    [key] = table.campaign.clocks
    revision = table.player1.viewer.revision
    assert press(table.gm, key, "tick").url == table.url(SIDE)
    assert table.player1.viewer.revision > revision
    side = table.player1.read(SIDE)
    assert "1 of 4" in side
    assert key not in side
    for do in ("tick-3", "back"):
        press(table.cogm, key, do, "gm/", htmx=True)
    assert lines(table) == [
        "The clock “The alarm” stands at 0 of 4.",
        "The clock “The alarm” ticks on to 1 of 4.",
        "The clock “The alarm” is full, at 4 of 4.",
        "The clock “The alarm” goes back to 3 of 4.",
    ]
    assert "is full, at 4 of 4" in table.reader.read()


def test_clocks_cost_the_thread_page_no_query(table):
    def queries():
        table.gm.read()
        with CaptureQueriesContext(connection) as made:
            table.gm.read()
        return len(made)

    without = queries()
    add(table, hidden=True)
    assert queries() == without


def test_a_double_tap_or_a_second_gm_ticks_once_and_can_then_tick_again(table):
    key = add(table)
    mine, theirs = (gm.form(f"clock-{key}", SIDE) for gm in (table.gm, table.cogm))
    assert [mine.send(do="tick", htmx=True).status_code for _ in range(2)] == [200, 200]
    refused = theirs.send(do="tick", htmx=True)
    assert "It is now open, at 1 of 6" in words(refused)
    assert clock(table, key).filled == 1
    theirs.again(refused).send(do="tick")
    assert clock(table, key).filled == 2


def test_a_tick_meant_for_a_hidden_clock_is_not_told_once_it_is_open(table):
    key = add(table, hidden=True)
    stale = table.gm.form(f"clock-{key}", SIDE)
    press(table.cogm, key, "show")
    assert "changed since you looked" in table.gm.read(stale.send(do="tick").url)
    assert clock(table, key).filled == 0


def test_a_stale_button_for_a_deleted_clock_says_so(table):
    key = add(table)
    stale = table.gm.form(f"clock-{key}", SIDE)
    for do in ("put-away", "delete"):
        press(table.cogm, key, do)
    assert "That clock has been deleted." in words(stale.send(do="tick", htmx=True))


def test_nothing_done_to_a_hidden_clock_reaches_a_player(table):
    def trace():
        page = re.sub(r'value="\w{32,}"', "", table.player1.read(SIDE))
        return table.player1.viewer.revision, Part.objects.count(), page

    before, revision = trace(), table.cogm.viewer.revision
    key = add(table, "Betrayal", hidden=True)
    for do in ("tick-3", "back", "put-away", "bring-back"):
        press(table.gm, key, do)
    changing.edit_clock(table.gm.by, key, name="Treachery", segments=3)
    page = f"gm/log/{changing.tick_clock(table.gm.by, key).key}/undo/"
    assert "Players will see no sign of it." in table.gm.read(page)
    table.gm.send(page)
    assert clock(table, key).reading == "2 of 3"
    assert trace() == before
    assert table.cogm.viewer.revision > revision
    table.gm.send(f"gm/members/{table.player1.seat.number}/view/")
    assert "Treachery" not in table.gm.read(SIDE)


def test_a_shown_clock_reads_as_new_and_a_hidden_one_as_put_away(table):
    secret = add(table, hidden=True)
    press(table.gm, secret, "tick-2")
    for do in ("show", "hide", "put-away"):
        press(table.gm, secret, do)
    press(table.gm, add(table, filled=2), "put-away")
    assert lines(table) == 2 * ["The clock “Alarm” stands at 2 of 6."]
    assert "Alarm" not in table.player1.read(SIDE)


def test_a_clock_shown_in_error_is_not_named_again_and_the_gm_is_told_what_stays(table):
    stays = "What the story has said of it stays."
    page = f"gm/log/{changing.show_clock(table.gm.by, add(table, hidden=True)).key}/undo/"
    assert stays in table.gm.read(page) and stays in table.gm.read(SIDE)
    before = table.player1.viewer.revision
    table.gm.send(page)
    assert lines(table) == ["The clock “Alarm” stands at 0 of 6."]
    assert table.player1.viewer.revision > before
    assert "Alarm" not in table.player1.read(SIDE)


def test_a_run_of_ticks_is_one_fold_that_says_where_each_clock_stands(table):
    def folds():
        return re.findall(r'<span class="steps"[^>]*>([^<]*)', table.player1.read())

    key, other = add(table), add(table, "The “Tide”", 2)
    for by in (1, 1, -1):
        changing.tick_clock(table.gm.by, key, by)
    undo(table.gm.by, changing.tick_clock(table.gm.by, key))
    assert folds() == ["“Alarm” stands at 1 of 6"]
    changing.edit_clock(table.gm.by, key, name="Bells", segments=8)
    for _ in range(2):
        changing.tick_clock(table.gm.by, other)
    assert folds() == ["“Bells” stands at 1 of 8 · “The “Tide”” stands at 1 of 2"]
    assert Part.objects.get(text__contains="is full").role == "news"


def test_a_tick_is_told_in_the_gms_scene_or_else_in_its_partys_open_one(table):
    key = add(table)
    party = table.campaign.parties.create(number=2, name="Scouts", state=table.thread().party.state)
    theirs, private = scene(table, party=party), scene(table, party=party, audience=",g,")
    for thread in (1, private):
        press(table.gm, key, "tick", f"t/{thread}/side/")
    assert lines(table)[1:] == ["The clock “Alarm” ticks on to 1 of 6."]
    assert lines(table, theirs) == ["The clock “Alarm” ticks on to 2 of 6."]
    assert lines(table, private) == []


def test_an_edit_keeps_its_text_when_refused_and_keeps_another_gms_tick(table):
    key = add(table, filled=4)
    form = table.gm.form(f"clock-{key}", f"gm/clocks/{key}/edit/")
    refused = form.send(name="The watch", segments=3)
    assert "A clock of 3 segments cannot have 4 filled." in words(refused)
    changing.tick_clock(table.cogm.by, key)
    refused = form.again(refused).send(segments=8)
    assert "It is now open, at 5 of 6" in words(refused)
    assert form.again(refused).send().status_code == 302
    assert lines(table)[-1] == (
        "The clock “Alarm” is now called “The watch” and now stands at 5 of 8."
    )


def test_undo_puts_back_one_clock_and_leaves_later_changes(table):
    key, other = add(table), add(table, "Tide")
    first, second = (changing.tick_clock(table.gm.by, key) for _ in range(2))
    changing.tick_clock(table.gm.by, other, 2)
    changing.edit_clock(table.gm.by, key, name="Bells")
    with pytest.raises(Refusal, match="Undo the later change first"):
        undo(table.gm.by, first)
    page = f"gm/log/{second.key}/undo/"
    log = table.gm.read("gm/log/?kind=clocks")
    assert "Ticked the clock “Alarm” from 1 to 2 of 6" in log
    assert table.url(page) in log
    assert "The clock “Bells” goes back to 1 of 6." in table.gm.read(page)
    table.gm.send(page)
    assert lines(table)[-1] == "The GM takes back a change. The clock “Bells” goes back to 1 of 6."
    assert [clock(table, each).filled for each in (key, other)] == [1, 2]


def test_undo_tells_only_what_players_can_see_now(table):
    key = add(table, "Betrayal", hidden=True)
    unseen = changing.tick_clock(table.gm.by, key)
    changing.edit_clock(table.gm.by, key, name="Omens")
    changing.show_clock(table.gm.by, key)
    undo(table.gm.by, unseen)
    assert lines(table)[1:] == ["The clock “Omens” goes back to 0 of 6."]
    seen = changing.tick_clock(table.gm.by, key)
    changing.show_clock(table.gm.by, key, shown=False)
    before = table.player1.viewer.revision
    undo(table.gm.by, seen)
    assert (table.player1.viewer.revision, clock(table, key).filled) == (before, 0)


def test_undo_never_overfills_a_clock_and_brings_back_a_deleted_one(table):
    key = add(table, segments=4)
    grown = changing.edit_clock(table.gm.by, key, segments=8)
    changing.tick_clock(table.gm.by, key, 6)
    with pytest.raises(Refusal, match="has changed since"):
        undo(table.gm.by, grown)
    changing.put_clock_away(table.gm.by, key)
    undo(table.gm.by, changing.delete_clock(table.gm.by, key))
    assert clock(table, key).reading == "6 of 8"


def test_clocks_tick_through_a_pause_and_stand_still_after_the_end(table):
    key = add(table)
    Campaign.objects.update(status="paused")
    press(table.gm, key, "tick")
    stale = table.gm.form(f"clock-{key}", SIDE)
    Campaign.objects.update(status="ended")
    assert "This campaign has ended." in words(stale.send(do="tick", htmx=True))
    side = table.gm.read(SIDE)
    assert "1 of 6" in side
    assert "gm/clocks/" not in side


def test_a_name_in_use_and_one_clock_too_many_are_refused_with_the_text(table):
    add(table, "King’s men")
    form = table.gm.form("add-clock", "gm/clocks/add/")
    refused = form.send(name="king's MEN")
    assert "Another clock is called" in words(refused)
    assert Form(table.gm, refused.content.decode(), "add-clock", "")["name"] == "king's MEN"
    many = {f"c{n}": clocks.made(f"Clock {n}", 4) for n in range(clocks.MOST_CLOCKS)}
    Campaign.objects.update(clocks=clocks.stored(many))
    assert "A campaign can have 50 clocks." in words(form.send(name="One more"))


def test_clocks_travel_in_an_export_in_their_order(table, tmp_path):
    keys = [add(table, name, hidden=name == "Doom") for name in ("Tide", "Doom", "Alarm")]
    changing.tick_clock(table.gm.by, keys[1])
    had, path = clocks.read(table.campaign.clocks), tmp_path / "barrow.zip"
    with archive.creating(path, archive.EXPORT) as out:
        exporting.write(table.campaign, out)
    table.campaign.delete()
    with archive.opening(path, archive.EXPORT) as source:
        came = clocks.read(importing.read(source).clocks)
    assert (came, list(came)) == (had, keys)


@pytest.mark.parametrize(
    "stored",
    [
        {"a/b": {"name": "Alarm", "segments": 4}},
        {"a": {"name": "Alarm", "segments": 4, "filled": 5}},
        {"a": {"name": "Alarm", "segments": 10**9}},
        {"a": {"name": "Alarm", "segments": 4, "hidden": "no"}},
        {"a": {"name": "Two\nlines", "segments": 4}},
        {"a": "Alarm"},
        {f"c{n}": {"name": "Alarm", "segments": 4} for n in range(51)},
    ],
)
def test_an_import_refuses_a_clock_that_the_site_could_not_have_made(stored):
    with pytest.raises(ValueError, match="validation error"):
        values.checked(Campaign._meta.get_field("clocks"), stored)


def test_a_face_fills_clockwise_from_the_top():
    quarter = dial(1, 4)
    assert quarter.filled == "M0 0L0.0 -18.0A18 18 0 0 1 18.0 0.0Z"
    assert quarter.spokes.count("L") == 2
