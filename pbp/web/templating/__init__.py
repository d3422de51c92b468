"""The two template engines: Jinja2 for `.jinja` files, and Django's for the rest."""
