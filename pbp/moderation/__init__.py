"""The GM’s control of a table: threads, seats, reports, the log and undo."""
