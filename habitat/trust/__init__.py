"""Life among strangers."""
