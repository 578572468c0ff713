"""Clocks, mailboxes, actors, supervision and schedules, on anyio. Knows nothing of agents."""
