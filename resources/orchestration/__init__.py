"""What Dagster needs: its resources, and its own state inside the home."""
