"""Reads that take more than a line. Nothing here writes."""
