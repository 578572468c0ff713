"""Files that are copied into a sandbox. They run on the system's Python, with no other package."""
