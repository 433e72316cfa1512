"""The first set-up: from the owner's answers to a settings file."""
