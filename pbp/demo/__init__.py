"""Two campaigns in mid-play, made through the same actions as real ones."""
