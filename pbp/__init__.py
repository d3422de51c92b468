"""The site. It reaches a game only through `games.registry`."""

from pbp import moved

moved.install()
