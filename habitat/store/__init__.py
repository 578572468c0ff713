"""The SQLite file that holds a society's history, and what guards it."""
