"""What can go wrong in a world. Each message is fit for a person, or a player, to read."""


class WorldError(Exception):
    pass


class Refused(WorldError):
    """A request, an option or a scene is wrong, or past a limit. Nothing has changed."""


class Halted(WorldError):
    """The world cannot run. What it last committed is safe."""
