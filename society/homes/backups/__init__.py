"""Making a backup, and going back to one."""
