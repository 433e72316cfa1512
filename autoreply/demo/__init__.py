"""Offline stand-ins for the sites and the model, and the demo that runs on them."""
