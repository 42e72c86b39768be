"""The files that scirev writes for its users."""
