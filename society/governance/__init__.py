"""The governance capability."""
