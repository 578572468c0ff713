"""A society as a service: its systemd units, and what the daemon tells their manager."""
