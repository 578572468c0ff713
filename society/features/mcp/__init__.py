"""Outside tools, reached through the Model Context Protocol."""
