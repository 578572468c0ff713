"""What a model is asked, what it answers, and how that is read."""
