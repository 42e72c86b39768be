"""Train, validation and test without leaks. `shares` needs no frames, so an export need not import them."""
