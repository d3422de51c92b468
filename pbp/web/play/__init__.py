"""A game's status line, open tests and moves, as buttons and forms."""
