"""Finds a model's GGUF file: on disk, on the hub, or by converting the hub's safetensors."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from actors.time import SECOND
from habitat.errors import BadInput, Failure
from habitat.files import atomic
from habitat.locks import FileLock
from habitat.settings.models import DEFAULT_LOCAL_MODEL, ModelConfig, is_gguf


def cached(config: ModelConfig) -> Path | None:
    """The model's GGUF file, if it can be had without the network."""
    source = config.model or DEFAULT_LOCAL_MODEL
    if config.file is not None:
        from huggingface_hub import try_to_load_from_cache

        found = try_to_load_from_cache(source, config.file)
        return Path(found) if isinstance(found, str) else None
    path = Path(source).expanduser() if is_gguf(source) else _converted(source)
    return path if path.is_file() else None


def fetch(config: ModelConfig) -> Path:
    """May download for minutes, with a progress bar on standard error."""
    source = config.model or DEFAULT_LOCAL_MODEL
    if found := cached(config):
        return found
    if config.file is None and is_gguf(source):
        raise BadInput(f"There is no file {source}. Give the path of a GGUF model.")
    with _explained(source):
        if config.file is not None:
            return _download(source, config.file)
        target = _converted(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        with closing(FileLock(target.with_suffix(".lock"))) as lock:
            if not lock.acquire():
                _say(f"Waiting for another process that is fetching {source}.")
                while not lock.acquire(SECOND):
                    pass
            if not target.is_file():
                _convert(source, target)
        return target


def _converted(repository: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache / "society" / "models" / f"{repository.replace('/', '--')}.q8_0.gguf"


def _convert(repository: str, target: Path) -> None:
    from huggingface_hub.errors import RemoteEntryNotFoundError

    from society.models.local.convert import DESCRIPTION_FILES, Unconvertible, convert, description

    _say(f"Fetching {repository} from the Hugging Face hub. This happens once.")
    try:
        about = description(*(_download(repository, name) for name in DESCRIPTION_FILES))
        tensors = _download(repository, "model.safetensors")
        _say("Converting it for llama.cpp.")
        with atomic.replacing(target, sole_writer=True) as draft:
            convert(about, tensors, draft)
    except (Unconvertible, RemoteEntryNotFoundError):
        raise BadInput(
            f"{repository} is not of the SmolLM2 family, the only one that is converted here. "
            'Name a GGUF file instead: "local:OWNER/NAME:FILE.gguf".'
        ) from None


def _download(repository: str, file: str) -> Path:
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(repository, file))


@contextmanager
def _explained(source: str) -> Iterator[None]:
    import httpx2
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError:
        raise BadInput(
            f"{source} is gated. Accept its terms on the hub and set HF_TOKEN."
        ) from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise BadInput(f"The hub has no model {source}. Check its spelling.") from None
    except errors.RemoteEntryNotFoundError:
        raise BadInput(f"{source} has no such file. Check its spelling on the hub.") from None
    except (OSError, httpx2.HTTPError) as error:
        reason = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise Failure(
            f"Could not fetch {source}: {reason}\n"
            "Check its spelling, the network and the free disk space, then run again."
        ) from None


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
