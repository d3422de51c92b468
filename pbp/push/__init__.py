"""Devices that take Web Push, and what their owners chose to be told."""
