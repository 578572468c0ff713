"""The child process. It reads its settings as a line of JSON, and answers with another."""

import json
import os
import select
import sys
import threading

_ERRORS_ONLY = 1


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    watcher = threading.Thread(target=_end_with_parent, args=(settings["parent"],), daemon=True)
    watcher.start()
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # llama.cpp prints to both.

    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = settings["path"]
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [settings["key"]]
    params.n_parallel = settings["slots"]
    params.n_ctx = settings["context_tokens"] * settings["slots"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings["threads"]
    params.cache_ram_mib = settings["cache_mib"]
    params.ui = params.endpoint_slots = params.warmup = False
    params.verbosity = _ERRORS_ONLY
    server = xllamacpp.Server(params)
    guides = xllamacpp.json_schema_to_grammar({"type": "null"}).startswith("%llguidance")
    print(json.dumps([server.listening_address, guides]), file=answer, flush=True)
    watcher.join()


def _end_with_parent(parent: int) -> None:
    """However the parent ends, the pipe closes, unless a fork of the parent still holds it."""
    while os.getppid() == parent and not select.select([sys.stdin], [], [], 1)[0]:
        pass
    os._exit(0)


if __name__ == "__main__":
    main()
