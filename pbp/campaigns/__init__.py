"""The models of campaigns, seats, parties and invitations, and the ledger's events."""
