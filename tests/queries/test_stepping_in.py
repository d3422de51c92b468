"""A GM who must step in for several tests reads each player's name once."""

from dataclasses import replace

from pbp.queries import agenda


def test_several_calls_to_step_in_read_as_one():
    game = agenda.Game("barrow", "The Barrow", "dare", "active", "", "", 1, "gm")
    things = ("step in for Odile, Tuppence", "rule", "step in for Tuppence", "step in for Fenn")
    [line] = agenda.merged(replace(game.queue(), what=what) for what in things)
    assert line.what == "rule and step in for Odile, Tuppence, Fenn"
