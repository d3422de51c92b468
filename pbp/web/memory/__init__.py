"""What each member has marked to keep, and when they last looked in."""
