"""The models of procedures, and of whose move it is."""
