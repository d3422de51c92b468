"""A GM's posts that are sent later."""
