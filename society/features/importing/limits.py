"""How much an import will read. docs/importing.md states each of these."""

RECORDS = 1_000_000
RECORD_CHARACTERS = 100_000
LABEL_CHARACTERS = 200
"""An id, a speaker or a conversation's name."""
LINE_CHARACTERS = 2_000_000
TRANSCRIPT_BYTES = 500_000_000
JSON_BYTES = 32_000_000
"""One JSON value, which unlike JSON Lines is read whole. A chat export counts as a transcript."""
JSON_DEPTH = 64
MARKDOWN_BYTES = 4_000_000
FILES = 50_000
FOLDER_DEPTH = 16
