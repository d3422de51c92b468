"""Reactions to posts."""
