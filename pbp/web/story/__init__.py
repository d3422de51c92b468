"""The story as a file to keep: one HTML page, or an EPUB."""
