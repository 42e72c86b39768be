"""Label Studio projects made from the warehouse."""
