"""Killing a process by its descriptor, which unlike its id can never name another.

A Python that was built for old kernels, as conda's is, has no `signal.pidfd_send_signal`.
"""

import ctypes
import os
import signal

_SEND_SIGNAL = 424
"""On every architecture that the sandbox runs on."""


def kill(process: int) -> None:
    """Raises ProcessLookupError if it has ended."""
    call = map(ctypes.c_long, (_SEND_SIGNAL, process, signal.SIGKILL, 0, 0))
    if ctypes.CDLL(None, use_errno=True).syscall(*call):
        raise OSError(number := ctypes.get_errno(), os.strerror(number))
