"""Polls on posts: adding one, voting, and closing it."""
