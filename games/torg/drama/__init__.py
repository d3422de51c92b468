"""The Drama Deck: its cards, the draws, and what players do with their hands."""
