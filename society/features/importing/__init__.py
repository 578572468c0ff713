"""Reads transcripts, notes and other systems' workspaces into an agent, with no model call."""
