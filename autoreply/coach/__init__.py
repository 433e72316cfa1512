"""Preparing for an interview. Nothing here can send."""
