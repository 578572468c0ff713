"""The learning capability."""
