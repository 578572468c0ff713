"""society.toml: its tables, how it is read, and the settings that it makes."""
