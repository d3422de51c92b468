"""Everything under /c/<slug>/gm/."""
