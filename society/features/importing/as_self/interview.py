"""An interview saved as plain text: `Name: words`, with turns of one line or of many."""

import re
from collections import Counter
from collections.abc import Iterator

from habitat import sources
from habitat.memory.graph import digest_of
from habitat.memory.records import ImportedRecord
from society.features.importing import limits
from society.features.importing.folder import File
from society.features.importing.items import tidy

SUFFIXES = (".txt", ".md", ".markdown")

_STAMP = r"[\[(]?\d{1,2}(?::\d\d){1,2}(?:[.,]\d+)?[\])]?"
_NAME = r"[^\W\d_][\w.'’-]{0,30}(?: [\w.'’-]{1,30}){0,2}"
_BOLD = r"[*_]{0,2}"
_LABEL = re.compile(
    rf"(?:{_STAMP} *)?(?:[-*>] +)?{_BOLD}(?P<name>{_NAME}?){_BOLD}"
    rf"(?: *{_STAMP})? *[:：](?!//|\d\d){_BOLD}\s*"
)


def read(file: File) -> Iterator[ImportedRecord]:
    """Yield the turns. A label that is seen only once, such as `Date:`, names no speaker."""
    lines = [line.strip() for line in tidy(file.read(limits.MARKDOWN_BYTES)).split("\n")]
    labels = [_LABEL.match(line) for line in lines]
    counts = Counter(label["name"].casefold() for label in labels if label)
    turns: list[tuple[int, str, list[str]]] = []
    speaker, in_paragraph = "", False
    for number, (line, label) in enumerate(zip(lines, labels, strict=True), 1):
        words = line
        if label and counts[label["name"].casefold()] > 1:
            speaker, words, in_paragraph = label["name"], line[label.end() :], False
        if not words or words.startswith("#"):
            in_paragraph = False
        elif in_paragraph:
            turns[-1][2].append(words)
        else:
            turns.append((number, speaker, [words]))
            in_paragraph = True
    origin = sources.outside("import", file.name)
    occurrences: Counter[bytes] = Counter()
    for number, speaker, parts in turns:
        digest = digest_of(speaker.casefold(), text := " ".join(parts))
        occurrences[digest] += 1  # Lines move, so a turn is known by its words.
        place, identity = f"{file.name}:{number}", f"{digest.hex()}/{occurrences[digest]}"
        yield ImportedRecord(
            place, text, file.name, origin, speaker=speaker, thread="", identity=identity
        )
