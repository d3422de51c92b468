"""Following `[[Name]]` links, completing them, and finding what links to a page."""
