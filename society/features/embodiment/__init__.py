"""Agents in a world: their bodies, what they perceive, their tools, play and trials."""
