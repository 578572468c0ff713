"""The guest's two disks: Debian with Society's libraries, which is cached, and the code to test."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "society-test-systemd"

_SUITE = "bookworm"
_PACKAGES = (
    "systemd,systemd-sysv,udev,dbus,dbus-user-session,libpam-systemd,python3,python3-venv,"
    "bubblewrap,linux-image-cloud-amd64,sudo,procps,e2fsprogs,ca-certificates,libgomp1"
)
_UNUSED = ("pybullet*", "onnxruntime*", "xllamacpp*", "ray", "playwright", "pandas", "*.pth")
_CODE = ("actors", "habitat", "world", "dreams", "society", "configs")
_SETUP = """
python3 -m venv --without-pip /opt/society
echo /opt/code > /opt/society/lib/python3.11/site-packages/code.pth
ln -s /opt/code/bin/society /usr/local/bin/society
useradd -m -s /bin/bash -G sudo op
useradd -m -s /bin/bash alice
echo 'op ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/op
echo guest > /etc/hostname
echo '127.0.0.1 localhost guest' > /etc/hosts
mkdir -p /var/log/journal /opt/code
echo '/dev/vda / ext4 defaults 0 1' > /etc/fstab
echo '/dev/vdb /opt/code ext4 ro,x-systemd.device-timeout=15min 0 0' >> /etc/fstab
cat > /etc/systemd/system/inside.service <<END
[Service]
ExecStart=/usr/bin/python3 /opt/code/inside.py
Restart=always
[Install]
WantedBy=multi-user.target
END
systemctl enable inside.service
systemctl mask apt-daily.timer apt-daily-upgrade.timer e2scrub_reap.service
"""
_LAUNCHER = """#!/opt/society/bin/python
import sys
from society_launcher import main
sys.exit(main())
"""


def lacks():
    """What this machine would need to build and run the guest."""
    programs = ("qemu-system-x86_64", "debootstrap", "mkfs.ext4", "apt-get", "unshare")
    found = [program for program in programs if not shutil.which(program)]
    if os.geteuid() != 0:
        found.append("root, for debootstrap")
    if sys.version_info[:2] != (3, 11) or platform.machine() != "x86_64":
        found.append("Python 3.11 on x86-64, since the guest takes its libraries from .venv")
    return found


def base():
    """A folder with disk.img, vmlinuz and initrd.img. It is built anew if its parts change."""
    libraries = Path(sysconfig.get_path("purelib"))
    versions = sorted(each.name for each in libraries.glob("*.dist-info"))
    parts = repr((_SUITE, _PACKAGES, _UNUSED, _SETUP, versions))
    folder = CACHE / hashlib.sha256(parts.encode()).hexdigest()[:16]
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        print(f"Building the guest in {folder}.", flush=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            _build(Path(scratch, "root"), libraries, Path(scratch, "made"))
            Path(scratch, "made").rename(folder)
    return folder


def code_disk(file):
    """The working tree as it is now."""
    with tempfile.TemporaryDirectory() as scratch:
        code = Path(scratch, "code")
        for package in _CODE:
            shutil.copytree(ROOT / package, code / package)
        shutil.copy(ROOT / "society_launcher.py", code)
        shutil.copy(Path(__file__).with_name("inside.py"), code)
        (code / "bin").mkdir()
        (code / "bin/society").write_text(_LAUNCHER)
        _compile(code)
        _run("chmod", "-R", "a+rX", code)
        (code / "bin/society").chmod(0o755)
        _run("mkfs.ext4", "-q", "-d", code, file, "128M")


def _build(root, libraries, made):
    # In a mount namespace of its own, so that a failure leaves nothing mounted on the host.
    _run(
        *("unshare", "--mount", "--propagation", "private", "debootstrap", "--variant=minbase"),
        *(f"--include={_PACKAGES}", _SUITE, root, _mirror()),
    )
    _run("chroot", root, "sh", "-ec", _SETUP)
    inside = root / "opt/society/lib/python3.11/site-packages"

    def unused(folder, names):
        return shutil.ignore_patterns(*_UNUSED)(folder, names) if Path(folder) == libraries else ()

    shutil.copytree(libraries, inside, ignore=unused, dirs_exist_ok=True)
    _compile(inside)
    shutil.rmtree(root / "var/cache/apt/archives")
    made.mkdir()
    for name in ("vmlinuz", "initrd.img"):
        shutil.copy(next(root.glob(f"boot/{name}-*")), made / name)
    _run("mkfs.ext4", "-q", "-d", root, made / "disk.img", "3G")


def _mirror():
    listed = _run("apt-get", "indextargets", "--format", "$(LABEL) $(REPO_URI)")
    for line in listed.splitlines():
        label, _, address = line.rpartition(" ")
        if label == "Debian":
            return address
    sys.exit("apt knows no Debian mirror. On Debian, run: apt-get update")


def _compile(folder):
    """Here, as it would take many times as long under emulation."""
    _run(sys.executable, "-m", "compileall", "-qq", "-x", "/(tests|mypy|pip)/", folder, check=False)


def _run(*command, check=True):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if check and done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr}")
    return done.stdout
