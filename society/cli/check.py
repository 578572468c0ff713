"""`society check`."""

from habitat.command import Command, Home, Topic
from habitat.errors import Failure

_MOST_PROBLEMS = 20


def check(home: Home) -> None:
    """Verify the store, the ledger, the journals' hash chains and the files."""
    from habitat.home import integrity

    if problems := integrity.problems(home):
        rest = len(problems) - _MOST_PROBLEMS
        more = [f"There are {rest:,} more problems."] if rest > 0 else []
        raise Failure("\n".join([*problems[:_MOST_PROBLEMS], *more]))
    print("The store, the ledger, the journals and the files are in order.")


COMMANDS = [Command(check, Topic.LOOK)]
