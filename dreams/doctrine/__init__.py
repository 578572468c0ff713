"""Shared rules, which a curator draws from what recurs across journals."""
