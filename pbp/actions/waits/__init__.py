"""Keeping the Wait rows true, inside other actions."""
