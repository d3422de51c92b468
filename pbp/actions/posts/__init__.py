"""Writing, editing, removing, moving and reporting posts, with their drafts and images."""
