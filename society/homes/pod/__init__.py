"""A whole agent in one encrypted file."""
