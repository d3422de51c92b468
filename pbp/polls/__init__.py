"""Polls on posts, and their votes."""
