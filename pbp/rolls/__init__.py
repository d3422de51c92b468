"""The models of the roll log and its seeds."""
