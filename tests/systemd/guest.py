"""A machine under QEMU's software emulation, with no network. Commands go by a serial port."""

import json
import socket
import subprocess
import time

from tests.systemd import image

PATIENCE = 900
"""Seconds for any one thing. A busy host makes emulation many times slower."""
_KERNEL = (
    f"root=/dev/vda rw console=ttyS0 mitigations=off systemd.default_timeout_start_sec={PATIENCE}"
)


class Guest:
    def __init__(self, folder):
        self._folder, self._base, self._qemu = folder, image.base(), None
        copy = ["cp", "--sparse=always", "--reflink=auto", self._base / "disk.img", folder]
        subprocess.run(copy, check=True)
        image.code_disk(folder / "code.img")

    def boot(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            # A kill of QEMU loses the guest's cache. The host's stands for the disk.
            command = [
                *("qemu-system-x86_64", "-accel", "tcg", "-smp", "1", "-m", "3072"),
                *("-cpu", "Nehalem"),  # numpy needs more than the default has.
                *("-nic", "none", "-display", "none", "-monitor", "none", "-no-reboot"),
                *("-serial", "file:console.log"),
                *("-kernel", self._base / "vmlinuz", "-initrd", self._base / "initrd.img"),
                *("-append", _KERNEL),
                *("-drive", "file=disk.img,format=raw,if=virtio,cache=unsafe"),
                *("-drive", "file=code.img,format=raw,if=virtio,readonly=on"),
                *("-device", "virtio-rng-pci", "-device", "virtio-serial-pci"),
                *("-chardev", f"socket,id=commands,fd={theirs.fileno()}"),
                *("-device", "virtserialport,chardev=commands,name=commands"),
            ]
            self._qemu = subprocess.Popen(
                command, cwd=self._folder, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()]
            )
            ours.settimeout(PATIENCE)
            self._port = ours.makefile("rwb")
        assert self._hear() == "up"

    def cut_power(self):
        if self._qemu is not None:
            self._qemu.kill()
            self._qemu.wait()
            self._port.close()
            self._qemu = None

    def run(self, command, user="root", given="", status=0):
        """Returns its standard output. With a status of None, any will do."""
        self._port.write(json.dumps([user, command, given]).encode() + b"\n")
        self._port.flush()
        found, out, errors = self._hear()
        assert status in (None, found), (
            f"`{command}` exited {found}:\n{out[-3000:]}{errors[-3000:]}"
        )
        return out.strip()

    def _hear(self):
        if not (line := self._port.readline()):
            raise ConnectionError("QEMU has ended.")
        return json.loads(line)


def wait_until(condition, what):
    """The slower the guest, the more seldom it is asked, since asking slows it further."""
    deadline = time.monotonic() + PATIENCE
    while True:
        asked = time.monotonic()
        if found := condition():
            return found
        assert asked < deadline, f"Waited in vain until {what}."
        time.sleep(min(max(2, 5 * (time.monotonic() - asked)), 20))
