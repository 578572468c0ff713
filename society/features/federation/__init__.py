"""Proof of life, the bridge and the escape pod."""
