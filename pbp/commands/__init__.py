"""The sub-commands of `pbp`."""
