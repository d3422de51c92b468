"""Importing a game from the files that `pbp/other_sites/` reads."""
