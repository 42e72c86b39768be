"""Label Studio's exports. Each form becomes the same tasks, which are then scored by one set of rules."""
