"""Joining and leaving a campaign, and moderating its members."""
