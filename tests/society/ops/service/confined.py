"""Runs a command under the limits of a unit that need no service manager to impose.

    python confined.py UNIT COMMAND...

They are its system calls, address families and capabilities, and NoNewPrivileges.
"""

import ctypes
import errno
import os
import socket
import subprocess
import sys
from pathlib import Path

_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_EQUALS = 4
_FAMILIES = 46
_CAPBSET_DROP = 24
_CAPABILITIES = {
    **{"CAP_DAC_READ_SEARCH": 2, "CAP_KILL": 5, "CAP_SETGID": 6, "CAP_SETUID": 7},
    "CAP_SYS_PTRACE": 19,
}


class Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("value", ctypes.c_uint64),
        ("unused", ctypes.c_uint64),
    )


def system_calls(names):
    listing = subprocess.run(["systemd-analyze", "syscall-filter"], capture_output=True, text=True)
    groups = {}
    for line in listing.stdout.splitlines():
        if line.startswith("@"):
            members = groups[line.strip()] = []
        elif line.strip() and not line.strip().startswith("#"):
            members.append(line.strip())
        elif line.startswith("#"):
            members = []

    def spelt_out(name):
        return {c for m in groups[name] for c in spelt_out(m)} if name in groups else {name}

    return {call for name in ("@default", *names) for call in spelt_out(name)}


def load_filter(otherwise, rules):
    """It also sets no_new_privs."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(seccomp.seccomp_init(otherwise))
    for action, call, *comparisons in rules:
        if (number := seccomp.seccomp_syscall_resolve_name(call.encode())) >= 0:
            given = (Comparison * len(comparisons))(*comparisons)
            assert seccomp.seccomp_rule_add_array(context, action, number, len(given), given) == 0
    assert seccomp.seccomp_load(context) == 0


def main(unit, *command):
    lines = (line.partition("=") for line in Path(unit).read_text().splitlines())
    settings = {key: value.split() for key, _, value in lines}
    calls = system_calls(settings["SystemCallFilter"])
    if os.geteuid() == 0 and "CapabilityBoundingSet" in settings:
        last = int(Path("/proc/sys/kernel/cap_last_cap").read_text())
        kept = {_CAPABILITIES[name] for name in settings["CapabilityBoundingSet"]}
        for capability in {*range(last + 1)} - kept:
            assert ctypes.CDLL(None).prctl(_CAPBSET_DROP, capability, 0, 0, 0) == 0
    families = {getattr(socket, name) for name in settings["RestrictAddressFamilies"]}
    refused = (Comparison(0, _EQUALS, family) for family in {*range(_FAMILIES)} - families)
    load_filter(_ALLOW, [(_ERRNO | errno.EAFNOSUPPORT, "socket", each) for each in refused])
    load_filter(_ERRNO | errno.EPERM, [(_ALLOW, call) for call in calls])
    os.execv(command[0], command)


if __name__ == "__main__":
    main(*sys.argv[1:])
