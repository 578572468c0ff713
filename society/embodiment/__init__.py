"""The embodiment capability."""
