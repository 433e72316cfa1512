"""Finding jobs, and deciding which to greet."""
