"""Where people agree that imported posts are theirs."""
