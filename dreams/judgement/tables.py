"""The tables of work at the gates, of what was said of it, and of the rules about judges."""

import json

from dreams.judgement import learn, trail
from habitat.store.export_tables import STAMP, TEXT
from habitat.store.sql_table import Carried, Cited, Cursor, Forgetting, SqlTable

TABLES = (
    SqlTable(
        "submissions",
        meaning="A piece of work at a gate",
        exported=(*STAMP, "wake", "tool", "judge", "outcome", *TEXT),
        cited=Cited("submission", trail.of_submission),
        forgetting=Forgetting(is_own_words=True, names=("tool",)),
        pod=Carried(only="ended IS NOT NULL", blank={"wake": None}),
    ),
    SqlTable(
        "opinions",
        meaning="A self-check, a prediction or a verdict on a submission",
        exported=(*STAMP, "submission", "kind", "passes", "figure", *TEXT),
        decode={"passes": bool},
        cited=Cited("opinion", trail.of_opinion),
        pod=Carried(refers={"submission": "submissions"}),
    ),
    SqlTable(
        "hunches",
        meaning="A rule about a judge",
        exported=(*STAMP, "judge", "cues", "passes", "outcome", *TEXT),
        decode={"cues": json.loads, "passes": bool},
        cited=Cited("hunch", trail.of_hunch),
        forgetting=Forgetting(
            is_own_words=True, prose=("cues",), ends_if="text = ''", outcome={"outcome": "removed"}
        ),
        pod=Carried(),
    ),
    SqlTable("hunch_trials", pod=Carried(refers={"hunch": "hunches", "verdict": "opinions"})),
)
CURSORS = (Cursor(learn.LEARNED_THROUGH, "opinions"),)
