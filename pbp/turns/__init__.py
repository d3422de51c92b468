"""Whose move it is: deadlines, asks and absences."""
