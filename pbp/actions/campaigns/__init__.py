"""Starting, configuring, pausing and moving a campaign, and splitting its party."""
