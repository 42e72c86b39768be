"""Writing files: whole or not at all, and in the format of their extension."""
