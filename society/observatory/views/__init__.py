"""The API of each view. A module lists what it serves in `ROUTES`."""
