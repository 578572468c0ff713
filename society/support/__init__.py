"""The actors around an agent's mind, and those that serve the whole society."""
