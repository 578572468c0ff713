"""Shared rules, which one agent proposes and the operator or a quorum ratifies."""

from dreams.doctrine import curator, inbox, ratifying, tables
from dreams.doctrine.baseline import BASELINE
from dreams.doctrine.settings import DOCTRINE
from habitat.agent.section import Place, Section
from habitat.approvals.proposals import Proposals
from habitat.feature import Feature

FEATURE = Feature(
    name="doctrine",
    requires=("approvals",),
    settings=(DOCTRINE,),
    tables=tables.TABLES,
    serves=ratifying.has_a_vote,
    sections=(Section("ballot", Place.FRESH, 20, ratifying.ballot),),
    tools=ratifying.tools,
    jobs=(curator.JOB,),
    provides=(Proposals(inbox.lines, inbox.fields, ratifying.enact),),
    validate=curator.validate,
    baseline=BASELINE,
)
