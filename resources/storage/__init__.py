"""How a home keeps tables, caches and notes on disk."""
