"""Uploaded PDFs, which are served only as downloads."""
