"""Judging work before it goes out, and learning to foresee the judge."""
