def flat(*cubes, terrain="", top=""):
    """A scene of open ground with cubes at the given positions, named C1, C2 and so on."""
    parts = ", ".join(f'{{name = "C{n}", position = {list(at)}}}' for n, at in enumerate(cubes, 1))
    return f"""
        {top}
        [[terrain]]
        role = "Ground"
        parts = [{{name = "Floor", position = [0, -5, 0], size = [60, 10, 60]}}]
        {terrain}
        [[objects]]
        kind = "cube"
        size = [0.75, 0.75, 0.75]
        mass = 0.3
        parts = [{parts}]
    """


def mesa(name, position, size):
    part = f'{{name = "{name}", position = {list(position)}, size = {list(size)}}}'
    return f'\n[[terrain]]\nrole = "Mesa"\nparts = [{part}]\n'
