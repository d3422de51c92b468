"""A scene with many open tests, a full party or a crowd of NPCs."""

import re

import pytest

from games import fields
from pbp.actions.campaigns import parties
from pbp.actions.play.rulings import rule_on_all
from pbp.actions.waits import steps
from pbp.play.models import Wait
from pbp.queries import rulings
from pbp.queries.scene import Scene
from pbp.web.gm import panels
from tests.actions.busy import CALLS, more_heroes, more_npcs, more_tests
from tests.web.test_cut_pages import link

pytestmark = pytest.mark.usefixtures("unchecked_queries")


def cards(page):
    return [int(number) for number in re.findall(r'id="card-(\d+)"', page)]


def crowded(new_table, tests):
    table = new_table("torchbearer")
    more_heroes(table.campaign, 50 - table.campaign.characters.count())
    table.gm.move("call", **CALLS["torchbearer"])
    more_tests(table.campaign, tests - 1)
    return table


@pytest.mark.one_database
def test_200_tests_of_a_full_party_fit_on_the_page_and_the_last_can_be_rolled(new_table):
    table = crowded(new_table, 200)
    page = table.player1.read("t/1/?move=200")
    assert len(page.encode()) < 500_000 and 200 not in cards(page)
    assert 'data-choice="200.roll.1.0"' in page and "More open tests" in page


@pytest.mark.one_database
@pytest.mark.parametrize("path", ["t/1/", "gm/"])
def test_links_lead_to_every_test_and_a_poll_keeps_its_place(new_table, path):
    table = crowded(new_table, 15)
    first = table.gm.read(path)
    rest = table.gm.read(link(first, "More open tests"))
    assert cards(first) + cards(rest) == list(range(1, 16))
    poll = re.search(r'data-poll="([^"]*)', rest)[1]
    polled = table.gm.get(f"{poll}&revision=0", headers={"HX-Request": "true"}).text
    assert cards(polled) == cards(rest)
    assert cards(table.gm.read(link(polled, "Earlier tests"))) == cards(first)


def test_the_panels_link_to_the_parties_that_they_have_no_room_for(table, monkeypatch):
    monkeypatch.setattr(panels, "MOST_PARTIES", 1)
    parties.regroup(table.gm.by, [1], [], None, "Scouts")
    page = table.gm.read("gm/")
    assert "<h2>Scouts" not in page and "Brisa" not in page
    assert "Brisa" in table.gm.read(link(page.partition("More parties")[2], "Scouts"))


def bid_against_a_crowd(table):
    more_npcs(table.campaign, 60)
    npcs, party = table.campaign.characters.filter(npc=True), table.campaign.parties.get()
    npcs.update(sheet=npcs.get(name="Duke").sheet)
    party.state["cast"] = {str(who.number): [] for who in npcs}
    party.save()
    table.gm.move("call", **CALLS["torg"], target=55)
    table.player1.move("roll")
    table.player1.move("spend")


def test_any_of_a_crowd_can_counter_though_only_30_have_a_button(torg_table):
    table = torg_table
    bid_against_a_crowd(table)
    named = {move.offer.by: move.offer for move in table.gm.moves() if move.offer.key == "counter"}
    assert len(named) == 30 and named[55].primary and 60 not in named
    assert "counter-as" not in {move.offer.key for move in table.player2.moves()}
    table.gm.move("counter-as", who=60)
    assert table.gm.state().sheet(60).possibilities == 2


def test_rulings_work_out_who_is_awaited_once_and_are_fewer_for_a_full_party(
    torg_table, monkeypatch
):
    table, asked, awaited = torg_table, [], steps.awaited
    bid_against_a_crowd(table)
    more_tests(table.campaign, 13)

    def form():
        return rulings.on_all(Scene(table.campaign, table.thread()), table.gm.viewer)

    assert len(form().matters) == 12
    more_heroes(table.campaign, 48)
    passes = {each.name: [f"{each.row.number}.pass.0.0"] for each in form().matters}
    assert len(passes) == 4
    monkeypatch.setattr(steps, "awaited", lambda *a, **k: asked.append(a) or awaited(*a, **k))
    rule_on_all(table.gm.by, table.thread(), fields.prefilled(form().offer.fields) | passes)
    assert len(asked) == 14
    mine = Wait.objects.filter(seat=table.player1.seat).values_list("procedure__number", flat=True)
    assert sorted(mine) == [1, 2, 3, 4] and Wait.objects.filter(seat=None).count() == 10
