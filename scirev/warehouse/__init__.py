"""Finding and reading a published warehouse. `resources.warehouse` writes it."""
