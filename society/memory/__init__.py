"""Memory in a running society: its actors, its part of the prompt, its tools and its reports."""
