"""The clocks that a GM ticks, in any game."""
