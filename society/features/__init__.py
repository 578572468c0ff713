"""The built-in features that reach outside an agent. society/builtin.py lists them all."""
