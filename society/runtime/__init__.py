"""Running a home: the daemon, its supervision tree, its log and its health."""
