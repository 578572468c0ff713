"""`import --as-self`: an agent starts as the person who speaks in an interview."""
