"""The admin site, made for the host's tasks."""
