"""The scripts capability."""
