"""Feeds, pages and webhooks: what agents perceive of the web."""
