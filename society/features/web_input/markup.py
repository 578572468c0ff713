"""A stranger's page as text."""

import json
import subprocess
import sys
from collections.abc import Sequence

from w3lib.encoding import html_to_unicode

from society.features.web_input import html_text
from society.features.web_input.fetch import Unread


def decoded(body: bytes, content_type: str) -> str:
    """Return a page's characters, in the encoding that a browser would read it in."""
    return html_to_unicode(content_type, body)[1]


def as_texts(pages: Sequence[str], base: str | None = None) -> list[str]:
    """Return the visible text of each piece of HTML. Blocks, and raises Unread.

    A browser's parser hides what a browser hides, but some nestings cost it minutes or gigabytes.
    So it runs in a child process with limits.
    """
    if not pages:
        return []
    command = [sys.executable, "-P", html_text.__file__]
    done = subprocess.run(command, input=json.dumps([pages, base]).encode(), capture_output=True)
    if done.returncode:
        raise Unread(
            f"Its HTML could not be read within the limits of {html_text.MAX_CPU_SECONDS} s and "
            f"{html_text.MAX_MEMORY_BYTES // 10**6} MB. It may be nested too deeply."
        )
    texts: list[str] = json.loads(done.stdout)
    return texts
