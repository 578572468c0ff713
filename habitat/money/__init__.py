"""The ledger, the caps, and the one metered call."""
