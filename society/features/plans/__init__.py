"""Plans: reminders that an agent sets, and tasks that the night draws from its goals."""
