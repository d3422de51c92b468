"""The rules: no Django, database, clock or random source."""
