"""Adapters translate a site to the contract and decide nothing."""
