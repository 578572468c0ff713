"""Dreams, the story of a life, the digest, and what a dream queues for the next day."""

from dreams.night import jobs, sections, tables
from dreams.night.baseline import BASELINE
from habitat.feature import Feature

FEATURE = Feature(
    name="night",
    after=("life",),
    tables=tables.TABLES,
    cursors=tables.CURSORS,
    checks=tables.CHECKS,
    sections=sections.SECTIONS,
    jobs=(jobs.DREAMER, jobs.STORY, jobs.TONIGHT),
    hosts=jobs.hosts,
    baseline=BASELINE,
)
