"""Whose buttons act where, once the group has split and a player has a character on each side."""

import re

import pytest

from pbp.actions.campaigns.parties import regroup
from pbp.actions.characters import sheets

DUKE, SAYO = 3, 4


@pytest.fixture
def table(torg_table):
    sheet = torg_table.campaign.rulebook.pregens[4].sheet
    sheets.make_character(torg_table.player1.by, "Sayo Tachibana", sheet)
    regroup(torg_table.gm.by, [SAYO], [], None, "The quay")
    return torg_table


@pytest.fixture
def quay(table):
    return table.campaign.threads.get(title="The quay").number


def blow_goes_to(page):
    return int(re.search(rf"/t/(\d+)/[\w/]*0\.damage\.0\.{DUKE}", page)[1])


def test_an_npcs_buttons_act_in_its_scene_or_in_the_one_that_the_gm_chooses(table, quay):
    gm, sheet = table.gm, f"characters/{DUKE}/"
    assert blow_goes_to(gm.read(sheet)) == 1
    gm.form(path=f"t/{quay}/").send(body="Halt!", speaker=DUKE)
    assert blow_goes_to(gm.read(sheet)) == quay
    chosen = gm.form(f"m1-0-introduce-0-{DUKE}", f"{sheet}?scene=1").send()
    assert chosen.url.endswith(f"{sheet}?scene=1") and blow_goes_to(gm.read(sheet)) == 1
    gm.move("dismiss")
    gm.move("introduce", thread=quay)
    gm.form().send(body="His voice carries.", speaker=DUKE)
    page = gm.read(f"{sheet}?scene=nowhere")
    assert re.search(r"buttons act in <a [^>]+>The quay<", page)
    assert (blow_goes_to(page), blow_goes_to(gm.read("gm/"))) == (quay, quay)
    form = re.search(rf'href="([^"]+0\.damage\.0\.{DUKE}[^"]*)"', page)[1]
    assert ">Enter a blow: Duke</p>" in gm.read(form)


def test_a_player_has_the_character_who_is_here_and_names_only_among_several(table, quay):
    player, there = table.player1, f"t/{quay}/"
    assert f'data-side="{SAYO}">Sheet<' in player.read(there)
    assert 'data-side="1">Sheet<' in player.read()
    assert player.form(path=there)["speaker"] == str(SAYO)
    assert "<span>Take an action</span>" in player.read(there)
    regroup(table.gm.by, [1], [], table.thread(quay).party)
    assert "<span>Take an action: Brisa</span>" in player.read(there)
