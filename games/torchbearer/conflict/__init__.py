"""Conflicts: disposition, scripted actions and the compromise."""
