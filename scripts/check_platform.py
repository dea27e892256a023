"""Say why the pinned libraries cannot be installed here, before pip fails to. Any Python 3 can run this."""

import os
import platform
import shutil
import sys


def obstacle(python, system, machine, release, has_compiler):
    """`python` is a pair of numbers, and so is `release`: that of macOS, or on Linux that of glibc."""
    if not (3, 11) <= python <= (3, 14):
        return "Python 3.11 to 3.14 is needed. Name one, as in `make PYTHON=python3.11`."
    if system == "Darwin" and machine != "arm64":
        return "PyTorch has no build for Intel Macs. On Apple silicon, use a Python that is built for arm64."
    if system == "Darwin" and release < (14, 0):
        return "PyTorch needs macOS 14 or later."
    if system not in ("Darwin", "Linux"):
        return "Linux or macOS is needed. On Windows, use WSL (`wsl --install`)."
    if system == "Linux" and (machine not in ("x86_64", "aarch64") or release < (2, 28)):
        return "On Linux, PyTorch needs x86-64 or ARM64, and glibc 2.28 or later."
    if python == (3, 14) and not has_compiler:
        return "Python 3.14 needs a C compiler, for `immutables`. Install one, or `make PYTHON=python3.13`."
    return None


def main():
    system = platform.system()
    version = platform.mac_ver()[0] if system == "Darwin" else glibc_version()
    release = tuple(int(number) for number in (version + ".0").split(".")[:2])
    has_compiler = shutil.which("cc") or os.environ.get("CC")
    sys.exit(obstacle(sys.version_info[:2], system, platform.machine(), release, has_compiler))


def glibc_version():
    library, version = platform.libc_ver()
    return version if library == "glibc" else "0"


if __name__ == "__main__":
    main()
