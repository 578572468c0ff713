"""The recorded life that comes with Society."""
