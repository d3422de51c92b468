"""The full-text indexes of posts and pages."""
