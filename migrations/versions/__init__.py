"""Revisions of the stored format, oldest first."""
