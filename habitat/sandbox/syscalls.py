"""A seccomp filter for the few system calls that namespaces and limits do not contain."""

import errno
import socket
import struct

# Numbers on x86-64, then on AArch64.
_REFUSED = {
    # The daemon's keyrings are inherited.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # These hold memory that no process is charged for.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    # These bypass this filter, or are much of the kernel's attack surface.
    "io_uring_setup": (425, 425),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_SOCKET = (41, 198)
_AUDIT_ARCH = (0xC000003E, 0xC00000B7)
_FIRST_X32_CALL = 0x40000000
MACHINES = ("x86_64", "aarch64")

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCH, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000


def program(machine: str) -> bytes:
    """Classic BPF. A refused call fails as if the kernel lacked it, so programs fall back."""
    column = MACHINES.index(machine)
    allow, absent = _step(_RETURN, _ALLOW), _step(_RETURN, _FAIL | errno.ENOSYS)
    steps = [_step(_LOAD, _ARCH), _step(_IF_EQUAL, _AUDIT_ARCH[column], skip_if_so=1), absent]
    steps += [_step(_LOAD, _NUMBER), _step(_IF_AT_LEAST, _FIRST_X32_CALL, skip_if_not=1), absent]
    for numbers in _REFUSED.values():
        steps += [_step(_IF_EQUAL, numbers[column], skip_if_not=1), absent]
    steps += [_step(_IF_EQUAL, _SOCKET[column], skip_if_so=1), allow, _step(_LOAD, _FIRST_ARGUMENT)]
    # Other families, such as vsock, can reach past a network namespace.
    for family in (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK):
        steps += [_step(_IF_EQUAL, family, skip_if_not=1), allow]
    return b"".join([*steps, _step(_RETURN, _FAIL | errno.EAFNOSUPPORT)])


def _step(code: int, value: int, *, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_so, skip_if_not, value)
