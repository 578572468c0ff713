"""Learning in an agent's life: its actors, its sections of the prompt, and `adopt`."""
