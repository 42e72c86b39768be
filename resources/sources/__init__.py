"""What a home reads: finding sources, reading those that changed, and placing them in datasets."""
