"""Opening a home, reading it, and checking it."""
