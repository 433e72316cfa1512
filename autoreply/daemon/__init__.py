"""The workers that drive the platforms."""
