"""Synthetic cases for `society foresee`: pitches for posters, and one judge's verdicts on them.

    python -m benchmarks.foresee_cases --cases 300 --seed 1 > cases.jsonl

The judge rejects for six reasons. Four are each set off by any of three wordings, one by a trait of
form, and one only by two things together. Its taste shifts once: it comes round to one thing, and
tires of another. Half of the reasons for those four do not name the wording, and one verdict in 25
is a whim.
"""

import argparse
import json
import random
from datetime import UTC, datetime, timedelta

FORMS = ["poster", "zine", "banner", "postcard", "book cover", "leaflet", "record sleeve", "menu"]
SUBJECTS = [
    *("the ferry timetable", "a seed bank", "night buses", "bell founding", "the flood of 1953"),
    *("a chess club", "allotments", "lighthouse keepers", "a bakery", "moths", "the tram depot"),
    *("a choir", "tide tables", "a repair café", "beekeeping", "the public baths"),
]
LOOKS = ["woodcut", "linen", "pencil", "duotone", "letterpress", "watercolour", "chalk", "stencil"]
EXTRAS = ["a map", "a portrait", "wide margins", "a timeline", "a recipe", "a border", "a poem"]
FAULTS = {
    "garish": (["neon", "glitter", "chrome"], "It shouts, and I cannot look at it for long."),
    "derivative": (["pastiche", "homage", "remake"], "We have all seen this before."),
    "inward": (["manifesto", "selfie", "changelog"], "It is about us, not about the subject."),
    "slick": (["gradient", "mockup", "render"], "No hand has touched it."),
}
TIRED_OF, COME_ROUND_TO = "slick", "garish"
WHIMS = 0.04
SHIFT = 0.6


def case(dice, shifted):
    form, look, extra = dice.choice(FORMS), dice.choice(LOOKS), dice.choice(EXTRAS)
    text = f"A {form} about {dice.choice(SUBJECTS)}, in {look}, with {extra}."
    reasons = []
    for fault, (wordings, vague) in FAULTS.items():
        if dice.random() < 0.15:
            word = dice.choice(wordings)
            text += dice.choice([" Think {}.", " Some {} too.", " Mostly {}."]).format(word)
            if fault != (COME_ROUND_TO if shifted else TIRED_OF):
                reasons.append(dice.choice([vague, f"Too {fault}: lose the {word}."]))
        elif dice.random() < 0.15:
            word = dice.choice(["quiet", "spare", "warm", "folded", "rough", "plain"])
            text += dice.choice([" Think {}.", " Some {} too.", " Mostly {}."]).format(word)
    if dice.random() < 0.07:
        text += " People will love it!"
        reasons.append("Do not sell it to me.")
    if look == "chalk" and extra in ("a map", "a timeline"):
        reasons.append("The detail would be lost in that medium.")
    if dice.random() < WHIMS:
        reasons = [] if reasons else ["Not today."]
    return text, reasons


def cases(count, seed=1, shift=SHIFT):
    dice, start = random.Random(seed), datetime(2026, 1, 5, 9, tzinfo=UTC)
    for number in range(count):
        text, reasons = case(dice, shifted=number >= shift * count)
        yield {
            "id": f"synthetic-{number + 1}",
            "time": (start + timedelta(hours=7 * number)).isoformat(),
            "input": text,
            "verdict": "reject" if reasons else "pass",
            "reason": reasons[0] if reasons else "",
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shift", type=float, default=SHIFT, help="the share of cases before it")
    given = parser.parse_args()
    for row in cases(given.cases, given.seed, given.shift):
        print(json.dumps(row, ensure_ascii=False))
