"""Pictures pinned to scenes, with their markers and covered areas."""
