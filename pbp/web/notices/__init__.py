"""A person's notices, and their choices about mail and Discord pings."""
