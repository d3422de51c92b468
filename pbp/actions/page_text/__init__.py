"""Steps that work out and store a page's text, which actions on pages and on posts share."""
