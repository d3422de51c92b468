"""Lists come in the order that they were made, however the database stores their rows."""

import re

from pbp.actions.campaigns.parties import regroup


def test_the_story_names_its_authors_in_the_order_that_they_joined(table):
    story = table.gm.get("story/", data={"threads": [1], "format": "html"}).getvalue().decode()
    assert "written by gm, cogm, player1, player2." in story


def test_the_rolls_on_a_post_are_in_the_order_of_the_log(table):
    post = table.player1.write("[roll=FIRST]1d6[/roll]")
    table.player1.write("[roll=SECOND]1d6[/roll]").entries.update(post=post)
    story = {"threads": [1], "mechanics": "on", "format": "html"}
    text = table.gm.get("story/", data=story).getvalue().decode()
    assert re.findall("</span> (FIRST|SECOND)", text) == ["FIRST", "SECOND"]


def test_characters_change_party_in_the_order_that_they_were_made(table):
    regroup(table.gm.by, [2, 1], [], None, "Scouts")
    moved = re.findall("(Brisa|Hara) has gone to", table.gm.read())
    assert moved == ["Brisa", "Hara"]
