"""Writes small sources, and reads them without a store."""

import io
import json
import zipfile
from types import SimpleNamespace

from actors.time import iso
from habitat.memory.records import ImportedRecord
from society.features.importing.formats import open_source
from society.features.importing.items import Document, Options, ReadWarning, Skip


def write(root, files):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_bytes(content))
    return root


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, _bytes(content))
    return data.getvalue()


def _bytes(content):
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    return text if isinstance(text, bytes) else text.encode()


def read(path, format=None, **options):
    source = open_source(path, Options("Ada", **options), format)
    items = list(source.items)
    records = [item for item in items if isinstance(item, ImportedRecord)]
    return SimpleNamespace(
        format=source.format,
        records=records,
        texts=[record.text for record in records],
        said=[(record.speaker, record.text) for record in records],
        times=[record.time and iso(record.time) for record in records],
        files={item.path: item.text for item in items if isinstance(item, Document)},
        skips=dict(item for item in items if isinstance(item, Skip)),
        warnings=" ".join(item.text for item in items if isinstance(item, ReadWarning)),
    )
