"""Full-text search of the posts that a viewer may read."""
