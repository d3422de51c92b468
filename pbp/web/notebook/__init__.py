"""A campaign's pages, with their versions, parts and links."""
