"""The readable copy of the store: Markdown files, which people may edit, and two logs."""
