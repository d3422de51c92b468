"""The GM's panels."""
