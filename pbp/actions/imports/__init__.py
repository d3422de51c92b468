"""Bringing posts from another site: the upload, its posts, its names, and removing it."""
