"""`society foresee` on synthetic cases, over several seeds, as they are and shuffled.

python -m benchmarks.foresee [--model rules] [--cases 300] [--seeds 11-20]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.foresee_cases import SHIFT, cases

WINDOW = 30


def foresee(folder, model, count, seed, *flags):
    config = f'[society]\nmodel = "{model}"\nseed = {seed}\n[[agents]]\nname = "Dov"\n'
    (folder / "society.toml").write_text(config)
    (folder / "cases.jsonl").write_text("".join(json.dumps(c) + "\n" for c in cases(count, seed)))
    command = [sys.executable, "-m", "society", "foresee", folder, "Dov", folder / "cases.jsonl"]
    command += ["--json", "--plot", folder / "plot.svg", *flags]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def figures(report):
    right = [trial["prediction"] == trial["verdict"] for trial in report["trials"]]
    shift, learning = round(SHIFT * len(right)), report["learning"]
    return {
        "accuracy": [learning["accuracy"]],
        "  no learning": [report["no_learning"]["accuracy"]],
        "  majority": [report["majority"]["accuracy"]],
        "F1": [learning["f1"] or 0],
        "Brier by half": learning["brier_by_half"],
        "tokens a case by half": report["tokens_per_case_by_half"],
        "no call by half": report["answered_with_no_call_by_half"],
        "rules by half": report["rules_by_half"],
        f"accuracy of {WINDOW}: before the shift, after it, last": [
            fmean(right[max(shift - WINDOW, 0) : shift]),
            fmean(right[shift : shift + WINDOW]),
            fmean(right[-WINDOW:]),
        ],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--model", default="rules")
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seeds", default="11-20")
    given = parser.parse_args()
    first, _, last = given.seeds.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    for flags in ((), ("--shuffle",)):
        with tempfile.TemporaryDirectory() as folder:
            runs = [foresee(Path(folder), given.model, given.cases, s, *flags) for s in seeds]
        print(f"{given.cases} synthetic cases on {given.model}", *flags, f"(mean of {len(runs)})")
        each = [figures(run) for run in runs]
        for name in each[0]:
            means = map(fmean, zip(*(found[name] for found in each), strict=True))
            print(f"  {name}: {' → '.join(f'{mean:.3f}' for mean in means)}")
        for name in ("Brier by half", "tokens a case by half"):
            print(f"  {name} fell in {sum(found[name][1] < found[name][0] for found in each)}")
        print(f"  a gain was claimed in {sum(run['claim'] == 'gain' for run in runs)}")


if __name__ == "__main__":
    main()
