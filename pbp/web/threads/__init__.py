"""Reading a thread, replying to it, and asking for answers."""
