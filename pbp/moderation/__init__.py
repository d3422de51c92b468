"""The models of reports and requests to join."""
