"""Making, editing, approving, retiring and handing on characters."""
