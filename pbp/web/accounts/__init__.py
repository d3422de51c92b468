"""Signing up and in, an account's settings, and its own data."""
