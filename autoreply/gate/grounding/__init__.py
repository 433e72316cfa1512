"""Checks that all a draft says about the owner is something the owner supplied."""
