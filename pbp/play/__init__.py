"""Runs a game's rules against the database."""
