"""The splits that a home has handed out."""
