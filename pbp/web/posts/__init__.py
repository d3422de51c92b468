"""What is done with a post or its draft: previews, edits, images, secrets and reports."""
