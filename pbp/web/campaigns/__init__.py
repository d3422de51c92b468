"""A campaign's front page, and starting, joining, pausing and leaving one."""
