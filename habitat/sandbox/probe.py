"""Whether this machine can make a sandbox, found by making one."""

from actors.real_clock import RealClock
from habitat.sandbox.box import BoxPlan, running
from habitat.sandbox.limits import Limits
from habitat.sandbox.walls import NoSandbox, View


async def obstacle(
    view: View, wall: RealClock, program: str = "bash", path: str | None = None
) -> str | None:
    """Why `program` cannot be run in a sandbox, and the fix. None if it can."""
    command = ("/bin/sh", "-c", 'test -x "$(command -v "$0")"', program)
    plan = BoxPlan(command, view, Limits(), time=0, environment={"PATH": path} if path else {})
    output = bytearray()
    try:
        async with running(plan, wall, output.extend) as box:
            await box.ended.wait()
    except NoSandbox as error:
        return str(error)
    if output:
        return f"The sandbox could not run a command: {output.decode(errors='replace').strip()}"
    if box.status != 0:
        return f"The sandbox has no program {program!r}. It sees only /usr and what is shared."
    return None
