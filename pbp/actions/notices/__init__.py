"""Giving notices inside other actions, and connecting a Discord channel."""
