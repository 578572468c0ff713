"""The built-in features. Each folder has a feature.py that defines FEATURE."""

FOLDERS = (
    "society.models",
    "society.features.channels",
    "habitat.life",
    "society.features.conversations",
    "dreams.night",
    "society.features.embodiment",
    "habitat.memory",
    "dreams.learning",
    "society.features.scripts",
    "society.features.mcp",
    "society.features.web_input",
    "society.features.publishing",
    "society.features.library",
    "society.features.earning",
    "society.features.federation",
    "dreams.judgement",
    "habitat.trust",
    "habitat.approvals",
    "dreams.developer",
    "dreams.doctrine",
    "society.features.importing",
    "society.homes",
    "society.runtime.care",
    "society.lab",
)
"""Where no feature says otherwise, this is the order of their sections, tools and guards."""
