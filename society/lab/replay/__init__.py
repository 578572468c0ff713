"""Replay: running a history again from its records, and naming the first difference."""
