"""Text for the owner."""
