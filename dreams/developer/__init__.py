"""The developer: from a wish to a skill that has passed its tests."""
