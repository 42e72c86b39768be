"""Decides which of people's own files belong together, and what their dataset is called."""
