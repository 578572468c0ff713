"""Peers' journals: rereading, searching and citing them, and choosing among too many."""
