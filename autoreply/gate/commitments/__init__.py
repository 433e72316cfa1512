"""Only the owner agrees to a time or a term, promises something, or gives up a right."""
