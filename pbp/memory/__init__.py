"""What each member has marked to keep, and where their latest backlog began."""
