"""Reading the files that other sites save, with no Django, database or network."""
