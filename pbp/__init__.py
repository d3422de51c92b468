"""The site. It reaches a game only through `games.registry`."""
