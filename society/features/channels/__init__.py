"""Rooms and Discord, merged into each agent's record."""
