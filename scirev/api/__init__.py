"""What `scirev.connect`, `mine`, `detect` and `diff` share with the commands of those names."""
