"""The model of characters."""
