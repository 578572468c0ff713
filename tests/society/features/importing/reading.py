"""Writes small sources, and reads them without a store."""

from types import SimpleNamespace

from actors.time import iso
from habitat.memory.records import ImportedRecord
from society.features.importing.formats import open_source
from society.features.importing.items import Document, Options, ReadWarning, Skip


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def read(path, format=None, **options):
    source = open_source(path, Options("Ada", **options), format)
    items = list(source.items)
    records = [item for item in items if isinstance(item, ImportedRecord)]
    return SimpleNamespace(
        format=source.format,
        records=records,
        texts=[record.text for record in records],
        times=[record.time and iso(record.time) for record in records],
        files={item.path: item.text for item in items if isinstance(item, Document)},
        skips=dict(item for item in items if isinstance(item, Skip)),
        warnings=" ".join(item.text for item in items if isinstance(item, ReadWarning)),
    )
