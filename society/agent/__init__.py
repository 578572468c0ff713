"""An agent's waking life: the wake, its prompt and its tools."""
