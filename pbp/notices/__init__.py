"""The models of notices, mailboxes and webhooks."""
