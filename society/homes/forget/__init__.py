"""Removing a topic from a fork: finding its mentions, a control of equal size, and the removal."""
