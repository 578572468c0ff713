"""Searching the bytes of a fork for what it was to lose, without trusting the removal."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from habitat.errors import BadInput
from habitat.home import homes
from habitat.text import clip, quote
from society.homes.forget import passages
from society.homes.forget.listing import SHAM, Mention

_BYTES_AT_ONCE = 1 << 20
_SHOWN = 5


def check(fork: Path, mentions: Sequence[Mention]) -> Iterator[str]:
    """Raises BadInput if a passage is still there. Tells of those that the world itself says.

    A short one might be there by chance, and a sham's are no secret.
    """
    real = (each.text for each in mentions if each.found_by != SHAM)
    sought = {part for text in real for part in passages.split(text) if passages.is_telling(part)}
    scene = _scene(fork)
    in_scene = {passage for passage in sought if _folded(passage) in scene}
    if left := in_files(fork, sought - in_scene):
        where = [f"  {name}: {quote(clip(passage, 35))}" for name, passage in left.items()]
        remedy = "Take it out of that file, or keep it by deleting its line in the --propose list."
        raise BadInput(
            "\n".join(["No fork was made, as it would still hold:", *where[:_SHOWN], remedy])
        )
    if in_scene:
        yield f"Passages that its world's scene has too, and may show again: {len(in_scene)}."


def in_files(home: Path, texts: Collection[str]) -> dict[str, str]:
    """Each file whose bytes or name hold any of the texts, with one that it holds."""
    needles = {_folded(text): text for text in sorted(texts)}
    files = (path for path in sorted(home.rglob("*")) if path.is_file() and not path.is_symlink())
    names = (str(file.relative_to(home)) for file in files if needles)
    return {name: needles[found] for name in names if (found := _held(home, name, needles))}


def _held(home: Path, name: str, needles: Collection[bytes]) -> bytes | None:
    overlap = max(map(len, needles))
    with (home / name).open("rb") as stream:
        window = _folded(f"{name}\n")
        while not (found := next((needle for needle in needles if needle in window), None)):
            if not (more := stream.read(_BYTES_AT_ONCE)):
                return None
            window = window[-overlap:] + more.lower()
    return found


def _scene(home: Path) -> bytes:
    with homes.snapshot(home) as db:
        versions = db.rows("SELECT value FROM world_parts WHERE key = 'scene' AND value NOT NULL")
    return _folded("\n".join(text for (text,) in versions))


def _folded(text: str) -> bytes:
    return text.encode(errors="replace").lower()
