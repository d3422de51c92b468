"""Asks, absences and deadlines: the actions that decide whose move it is."""
