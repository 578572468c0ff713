"""Payments and bounties."""
