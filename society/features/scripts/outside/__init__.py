"""An agent whose mind is an unmodified program, such as a coding assistant."""
