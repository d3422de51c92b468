"""The roll log's pages and downloads."""
