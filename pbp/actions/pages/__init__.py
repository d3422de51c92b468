"""Changes to the notebook's pages."""
