"""The library: documents that agents write together, and reading from outside."""
