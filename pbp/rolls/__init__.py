"""The roll log."""
