"""Work in batches, on several cores or machines."""
