"""What an agent has: store, files, journal, ledger, memory, and the one metered call."""
