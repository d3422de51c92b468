"""An action, from the GM's call to its outcome."""
