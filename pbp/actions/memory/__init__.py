"""Recaps, and what is private to a seat: its bookmarks, its visits and its backlog."""
