from collections.abc import Mapping

from pbp.accounts.models import User
from pbp.characters import actions as characters
from pbp.demo.stage import Stage


def play(users: Mapping[str, User]) -> None:
    stage = Stage(users, "torg", "torg".title(), "")
    for player, pregen in zip(stage.players, stage.game.pregens, strict=False):
        characters.make_character(player.by, pregen.name, pregen.sheet)
    stage.gm.write("It begins.")
