"""How often the night's support check errs, on model-written cases.

python -m benchmarks.dream_support [tuning] [held-out]

Each error is printed. `long` is the same with the set's other entries in the line's language cited
too, which gives an invented line more words to meet by chance.
"""

import sys
from collections import Counter

from benchmarks.dream_support_cases import HELD_OUT, KINDS, TUNING, cases
from dreams.night.support import is_supported

SETS = {"tuning": TUNING, "held-out": HELD_OUT}
HONEST = KINDS[:2]


def errors(table, *, long=False):
    """Yield the cases in which an honest line is refused, or a false one is accepted."""
    pairs = list(cases(table))
    for language, kind, line, entry in pairs:
        cited = {each for tongue, *_, each in pairs if tongue == language} if long else [entry]
        if is_supported(line, cited) != (kind in HONEST):
            yield language, kind, line


if __name__ == "__main__":
    for name in sys.argv[1:] or SETS:
        for long in (False, True):
            found = list(errors(SETS[name], long=long))
            for error in found:
                print("   ", *error)
            counts, size = Counter(kind for _, kind, _ in found), len(SETS[name].splitlines()) - 1
            told = (
                f"{kind} {'refused' if kind in HONEST else 'accepted'} {counts[kind]}"
                for kind in KINDS
            )
            print(f"{name}{', long' * long}, of {size} each: {', '.join(told)}")
