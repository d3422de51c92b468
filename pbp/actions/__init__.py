"""Every change to a game, by noun. A function that takes an `Act` runs inside an action."""
