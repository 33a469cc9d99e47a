"""The package's build backend (PEP 517), which packs the Python files with the hapax program.

It needs only Go and the standard library, so `pip install ./python` downloads no build tools.
Run as a script, it packs a program that was built for another platform.
"""

import argparse
import base64
import hashlib
import json
import os
import re
import stat
import subprocess
import sysconfig
import tempfile
import tomllib
import zipfile
from collections.abc import Iterable
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
MODULE = PROJECT.parent


class UnsupportedOperation(Exception):
    """Tells a build frontend to go on without a source archive."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Refuse, since the source is the whole Go module and not this folder alone."""
    raise UnsupportedOperation("build a wheel from a clone of the repository")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """Build the program for this machine, and return the name of its wheel."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["go", "build", "-trimpath", "-ldflags=-s", "-o", folder, "./cmd/hapax"]
        try:
            subprocess.run(command, cwd=MODULE, env=os.environ | {"CGO_ENABLED": "0"}, check=True)
        except FileNotFoundError:
            raise SystemExit("hapax: installing from source needs Go on the PATH; a wheel needs nothing") from None
        (program,) = Path(folder).iterdir()
        return write_wheel(Path(wheel_directory), program, re.sub(r"[-.]", "_", sysconfig.get_platform()), [])


def python_version(go_version: str) -> str:
    """Return a Go module's version in the form of PEP 440. A commit sorts before the tag that follows it."""
    if go_version == "(devel)":
        return "0.0.0.dev0"
    version = go_version.removeprefix("v").removesuffix("+dirty")
    version = re.sub(r"(?:[-.]0\.|-)(\d{14})-(\w{12})$", r".dev\1+\2", version)
    return re.sub(r"-(alpha|beta|rc)\.?", lambda stage: stage[1] if stage[1] == "rc" else stage[1][0], version)


def write_wheel(folder: Path, program: Path, platforms: str, licenses: Iterable[Path]) -> str:
    """Write the wheel for platforms, which are tags joined by dots, and return its name."""
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    build = json.loads(subprocess.check_output(["go", "version", "-m", "-json", program]))
    version = python_version(build["Main"]["Version"])
    info = f"hapax-{version}.dist-info"
    licenses = [MODULE / "LICENSE", *licenses]

    source = PROJECT / "src"
    paths = [*sorted(source.rglob("*.py")), source / "hapax" / "py.typed"]
    files = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
    executable = f"hapax/bin/{program.name}"
    files[executable] = program.read_bytes()
    files |= {f"{info}/licenses/{path.name}": path.read_bytes() for path in licenses}
    files[f"{info}/METADATA"] = lines(
        "Metadata-Version: 2.4",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"License-Expression: {project['license']}",
        *(f"License-File: {path.name}" for path in licenses),
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {dependency}" for dependency in project["dependencies"]),
    )
    files[f"{info}/WHEEL"] = lines(
        "Wheel-Version: 1.0",
        "Generator: hapax",
        "Root-Is-Purelib: false",
        *(f"Tag: py3-none-{platform}" for platform in platforms.split(".")),
    )
    files[f"{info}/RECORD"] = lines(
        *(f"{name},sha256={digest(content)},{len(content)}" for name, content in files.items()), f"{info}/RECORD,,"
    )

    wheel = f"hapax-{version}-py3-none-{platforms}.whl"
    with zipfile.ZipFile(folder / wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that installers heed the mode
            entry.external_attr = (stat.S_IFREG | (0o755 if name == executable else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel


def lines(*texts: str) -> bytes:
    return "".join(f"{text}\n" for text in texts).encode()


def digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Pack a hapax program into a wheel.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("program", type=Path)
    parser.add_argument("platforms")
    parser.add_argument("licenses", type=Path, nargs="*")
    write_wheel(**vars(parser.parse_args()))
