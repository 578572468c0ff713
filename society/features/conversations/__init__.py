"""Conversations: both sides of each, and what is still open in them."""
