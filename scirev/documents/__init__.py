"""A paper as paragraphs, whatever it is written in, and the names by which papers go."""
