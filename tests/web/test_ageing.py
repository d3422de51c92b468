"""Old NPCs, threads and tests add little to a page's work, and all of them can still be used."""

import re
from dataclasses import replace

import pytest
from django.db import connection

from games import fields
from games.core import Place
from pbp.actions.characters import npcs
from pbp.queries import character_rows, pieces
from pbp.queries.scene import Scene, main_thread
from pbp.threads.models import Thread
from pbp.web.npcs.rows import MOST_UNMET
from tests.actions import busy
from tests.bench.ageing import age

FIRST_NPC = 3
POLL = "t/1/poll/?revision=0&through=1&end=1"


@pytest.fixture(params=["torchbearer", "torg"])
def played(request, new_table):
    """With an NPC, a finished test and an open one."""
    table = new_table(request.param)
    npcs.add_npcs(table.gm.by, "Rat", table.campaign.rulebook.quick_npc(3))
    table.gm.move("call", **busy.CALLS[request.param])
    table.gm.move("cancel")
    table.gm.move("call", **busy.CALLS[request.param])
    return table


def pages(table):
    for person in (table.player1, table.gm):
        yield from ((person, path) for path in ("t/1/?page=last", POLL))
    yield table.gm, "gm/"


def test_a_page_makes_few_of_300_npcs(played, monkeypatch):
    age(played.slug, 300, 3, 3)
    made = []

    def spy(owner, name):
        original = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: made.append(name) or original(*args))

    spy(pieces, "_read")
    spy(character_rows.Character, "from_db")
    for person, path in pages(played):
        made.clear()
        person.read(path)
        heroes, panel = 2, MOST_UNMET * (path == "gm/")
        assert made.count("from_db") == heroes + panel, path
        assert made.count("_read") <= 2 + panel, path


@pytest.mark.skipif(connection.vendor != "sqlite", reason="counts SQLite's steps")
def test_no_page_reads_the_finished_tests(played):
    def steps(person, path):
        person.read(path)
        tens = []
        connection.connection.set_progress_handler(lambda: tens.append(1), 10)
        try:
            person.read(path)
        finally:
            connection.connection.set_progress_handler(None, 0)
        return len(tens) * 10

    before = [steps(*page) for page in pages(played)]
    age(played.slug, 1, 1, 1000)
    for page, few in zip(pages(played), before, strict=True):
        assert steps(*page) < few + 500, page[1]


def test_the_gm_reaches_every_npc_from_the_panels_and_as_a_target(played):
    age(played.slug, 60, 3, 3)
    active = played.campaign.characters.filter(npc=True, status="active")
    numbers = set(map(str, active.values_list("number", flat=True)))
    for path in ("gm/", "t/1/side/?side=gm"):
        listed = played.gm.read(path).partition('id="npcs"')[2]
        assert set(re.findall(r'/characters/(\d+)/" data-character', listed)) == numbers
        assert f"NPCs in play ({len(numbers)})" in listed
    page = played.gm.read("t/1/?page=last&move=0.call.0.0")
    for name in ("speaker", "f-target" if played.campaign.game == "torg" else "f-against"):
        options = page.partition(f'name="{name}"')[2].partition("</select>")[0]
        assert set(re.findall(r'value="(\d+)"', options)) >= numbers
    assert "Stranger" not in played.player1.read("t/1/side/?side=gm")
    assert "Stranger" not in played.player1.read("t/1/side/?side=5")


def test_the_rules_answer_as_they_do_from_a_plain_table(played):
    age(played.slug, 12, 3, 3)
    scene = Scene(played.campaign, played.thread())
    scene.cast.characters[5].status = "retired"  # as an action would, before the table is made
    scene.cast.characters[10].status = "active"
    game, table = scene.game, scene.table
    plain = replace(table, characters=dict(table.characters))

    def described(offers):
        return [(o.key, o.by, o.about, o.label, o.blocked, repr(list(o.fields))) for o in offers]

    assert [who.id for who in table.npcs] == [n for n in range(FIRST_NPC, 15) if n != 5]
    assert (table, table.npcs, table.players) == (plain, plain.npcs, plain.players)
    assert described(game.offers(table)) == described(game.offers(plain))
    offstage = [offer for n in table.characters for offer in game.offstage_offers(table, n)]
    assert {offer.place for offer in offstage} <= {Place.CHARACTER}
    split = described([*game.scene_offers(table), *offstage])
    assert sorted(split, key=repr) == sorted(described(game.offers(plain)), key=repr)
    changed = table.with_sheet(7, game.quick_npc(9))
    assert changed.changed_since(table) == changed.changed_since(plain) == [7]
    assert changed != table and changed.sheet(7) == game.quick_npc(9) != table.sheet(7)


def test_an_old_npc_is_brought_in_from_its_sheet_and_then_has_its_panel(torg_table):
    table = torg_table
    busy.more_npcs(table.campaign, 60)

    def aiming():
        layout = table.gm.find("call").offer.fields
        return [each.name for each in fields.flatten(layout) if each.name.startswith("at_")]

    button = f"m1-0-introduce-0-{FIRST_NPC}"
    assert 'aria-label="Duke"' not in table.gm.read("gm/")
    assert len(aiming()) == 30 and "at_3" not in aiming()
    assert table.gm.form(button, f"characters/{FIRST_NPC}/").send().status_code == 302
    assert 'aria-label="Duke"' in table.gm.read("gm/")
    assert len(aiming()) == 31 and "at_3" in aiming()


def test_the_main_thread_is_the_latest_open_public_scene(table):
    campaign = table.campaign
    newest, talk, locked, archived, private, older = busy.more_threads(campaign, 6)
    start = newest.active_at
    for days, thread, columns in (
        (1, older, {}),
        (2, newest, {}),
        (3, locked, {"locked": True}),
        (4, talk, {"kind": Thread.Kind.TALK}),
        (5, archived, {"archived": True}),
        (6, private, {"audience": ",g,"}),
    ):
        at = start.replace(year=start.year + 4 * days)
        Thread.objects.filter(pk=thread.pk).update(active_at=at, **columns)
    for expected in (newest, older, table.thread(), locked, talk):
        assert main_thread(campaign) == expected
        Thread.objects.filter(pk=expected.pk).update(audience=",g,")
    campaign.threads.filter(audience="", archived=False).update(audience=",g,")
    assert main_thread(campaign) == archived


def test_the_same_again_keeps_an_unaware_npc_who_is_not_in_the_scene(torg_table):
    table = torg_table
    busy.more_npcs(table.campaign, 9)
    table.gm.move("call", **busy.CALLS["torg"], unaware=["8"])
    table.gm.move("again")
    assert [row.state["terms"]["unaware"] for row in table.open_tests()] == [[8], [8]]
