"""What a society will cost, and what it has."""
