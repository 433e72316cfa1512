"""`doctor`: checks each thing that a run depends on, and writes a report that is safe to share."""
