"""What goes into a pod. Every table with an `agent` column is either carried or left behind."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Carried:
    source: str = ""
    """What a source calls one of its rows: `memory`, as in `memory:12`."""
    owner: str | None = "agent"
    """The column that names the agent. With none, a row goes along with those it refers to."""
    only: str = "true"
    """A condition in SQL."""
    refers: Mapping[str, str] = field(default_factory=dict)
    """The columns that hold ids, and the table of each. It must be this one or an earlier."""
    blank: Mapping[str, object] = field(default_factory=dict)
    """The columns that mean nothing in another home, and what they become."""


CARRIED: Mapping[str, Carried] = {
    "hearsay": Carried("hearsay"),
    "documents": Carried(
        "document",
        only="(path NOT GLOB '*/*' OR path GLOB 'workspace/*' OR path GLOB 'prompts/*')"
        # What the operator has deleted stays behind, with its earlier versions.
        " AND NOT EXISTS (SELECT 1 FROM documents AS later WHERE later.agent = documents.agent"
        " AND later.path = documents.path AND later.version >= documents.version"
        " AND later.text IS NULL AND later.origin = 'operator')",
    ),
    "journal": Carried(),
    "messages": Carried("message", owner="recipient"),
    "actions": Carried("action", only="ended IS NOT NULL", blank={"wake": 0, "call": 0}),
    "percepts": Carried(
        only="ended IS NULL AND kind IN ('operator', 'note', 'notice', 'queued')",
    ),
    "goals": Carried("goal"),
    "dreams": Carried("dream"),
    "dream_lines": Carried(owner=None, refers={"dream": "dreams"}),
    "memories": Carried("memory", refers={"follows": "memories"}),
    "standings": Carried(refers={"memory": "memories", "successor": "memories"}),
    "links": Carried(refers={"tail": "memories", "head": "memories"}),
    "lessons": Carried("lesson"),
    "episodes": Carried("episode", refers={"lesson": "lessons"}),
    "policy_rules": Carried("policy"),
    "rule_marks": Carried(owner=None, refers={"rule": "policy_rules", "episode": "episodes"}),
    "suggestions": Carried("suggestion", blank={"wake": None}),
    "remarks": Carried("remark"),
    "drives": Carried("drives"),
    "wishes": Carried("wish"),
    "builds": Carried("build", owner=None, refers={"wish": "wishes"}),
    "submissions": Carried("submission", only="ended IS NOT NULL", blank={"wake": None}),
    "opinions": Carried("opinion", refers={"submission": "submissions"}),
    "hunches": Carried("hunch"),
    "hunch_trials": Carried(refers={"hunch": "hunches", "verdict": "opinions"}),
    "works": Carried("work"),
    "contacts": Carried("contact", only="origin != 'operator' OR level IN ('blocked', 'suspect')"),
    "vouches": Carried(owner="subject"),
}

LEFT_BEHIND: Mapping[str, str] = {
    "calls": "the old home's books",
    "side_calls": "the old home's books",
    "wakes": "the old home's books",
    "events": "the old home's log",
    "pulses": "the old home's log",
    "payments": "the old home's books",
    "exposures": "of calls that stay; what rests on them is marked anew",
    "outside": "a transcript",
    "play_steps": "a transcript, of a world that stays",
    "petitions": "put to the old operator",
    "permits": "granted by the old operator",
}

SAME = ""
POLICY_VERSION = "POLICY.md"

CURSORS: Mapping[str, str | tuple[str, ...]] = {
    "remembered through": SAME,
    "dreamt through": SAME,
    "appraised through": SAME,
    "insight": (SAME, SAME),
    "notes gathered": "messages",
    "dream queued": "dreams",
    "kept through": "memories",
    "memory night": (SAME, "memories", "memories"),
    "verdicts learned": "opinions",
    "rules read through": POLICY_VERSION,
}
"""How far its processes have got, so that nothing is done and paid for twice.

By the key of the slot: the table of which each of its numbers is an id.
"""
