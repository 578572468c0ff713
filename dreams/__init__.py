"""What is learned at rest: the night's jobs."""
