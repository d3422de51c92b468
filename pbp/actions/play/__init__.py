"""Running a game's rules against the database, and undoing what they did."""
