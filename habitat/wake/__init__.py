"""One wake, from its prompt to its commit."""
