"""Dramatic tasks and chases: up to four steps, taken as the rounds’ cards allow."""
