"""Drawing dice and writing them to the roll log, inside other actions."""
