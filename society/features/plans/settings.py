"""The `[plans]` table."""

from society import ext


class PlansConfig(ext.Table):
    reminders: bool = True
    """Whether an agent may set reminders, which wake it."""
    tasks: bool = False
    """Whether each night turns its goals into up to three tasks, at the price of a call."""


PLANS = ext.Setting[PlansConfig]("plans", PlansConfig, meaning="Reminders and tasks.", page="life")
