"""An agent's long-term memory: a graph of entries and beliefs, read with no language model."""
