"""The presets that `society init --preset` writes."""
