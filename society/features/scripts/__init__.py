"""Agents' programs and skills, and minds that are programs."""
