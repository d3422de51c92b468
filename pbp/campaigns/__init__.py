"""Campaigns, their seats and invitations, and the ledger's records."""
