"""What the site remembers of its own running: its heartbeat and its nightly backups."""
