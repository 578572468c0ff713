"""Runs an agent's programs under bubblewrap, and never without it."""
