"""The models of threads, posts, their parts, and bookmarks."""
