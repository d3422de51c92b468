"""GMs' posts that wait for their time."""
