"""A site of its own for each agent."""
