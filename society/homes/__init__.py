"""Copies of a home: forks, backups, restores and pods."""
