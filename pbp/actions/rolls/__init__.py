"""Revealing or sealing a logged roll, and replacing seeds. A void is in `play.moves`."""
