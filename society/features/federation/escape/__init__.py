"""Pods deposited across a bridge: leases, the quorum, and revival."""
