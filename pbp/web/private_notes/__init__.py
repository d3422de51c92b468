"""Notes that only their writer ever reads."""
