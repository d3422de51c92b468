"""A post that the first release stored, and whose source today's markup would refuse."""

import pytest

from games.refusal import Refusal
from pbp.actions.posts import editing, secrets
from pbp.queries.quotes import quoted

SENT = "[roll]2d6[/roll] [gm]I pocket it.[/gm] [language=Elvish]mellon[/language]"


def test_it_can_be_revealed_quoted_and_edited(table):
    post = table.player1.write(SENT.replace("[language=Elvish]mellon[/language]", "mellon"))
    post.source = SENT
    post.save()
    assert "pocket" not in quoted(post)
    secrets.reveal_secret(table.gm.by, post, 0, 0)
    assert "pocket" in quoted(post)
    table.player2.write(quoted(post))
    with pytest.raises(Refusal, match="knows a language called “Elvish”"):
        editing.read_edit(table.player1.viewer, post, SENT)
    with pytest.raises(Refusal, match="cannot add, change or remove a roll"):
        editing.read_edit(table.player1.viewer, post, "Friend.")
    prose = editing.read_edit(table.player1.viewer, post, "[roll]2d6[/roll] Friend.")
    editing.edit_post(table.player1.by, post, prose, 0)
    assert "Friend." in table.player2.read("t/1/")


def test_a_pitch_like_it_still_shows(table):
    campaign = table.gm.viewer.campaign
    campaign.pitch = "Say [language=Elvish]mellon[/language]."
    campaign.save()
    assert "mellon" in table.player1.read("")
