"""From a table file to raw rows: containers split it into records, and readers give them meaning."""
