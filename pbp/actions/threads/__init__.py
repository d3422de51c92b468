"""Starting and arranging threads, and their notes, readers and bookmarks."""
