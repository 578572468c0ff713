"""Skills that are written for an agent when it wishes for one."""

from dreams.developer import tables, wishing
from dreams.developer.baseline import BASELINE
from dreams.developer.settings import DEVELOPER
from habitat.feature import Feature

FEATURE = Feature(
    name="developer",
    requires=("approvals", "scripts"),
    settings=(DEVELOPER,),
    tables=tables.TABLES,
    serves=wishing.JOB.serves,
    tools=wishing.tools,
    jobs=(wishing.JOB,),
    baseline=BASELINE,
)
