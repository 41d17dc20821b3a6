"""Runs the autotools build for pip: a wheel gets the library, an sdist the release tarball."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parents[2]


def version() -> str:
    header = (ROOT / "include/hiz.h").read_text(encoding="utf-8")
    return ".".join(re.findall(r"^#define HIZ_VERSION_[A-Z]+ (\d+)", header, re.MULTILINE))


class Autotools(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":  # HIZ_LIBRARY names the checkout's own build
            return
        tree = _configured_copy(Path(self._scratch.name) / "libhiz")
        if self.target_name == "sdist":
            _run(tree, "make", "distdir", "distdir=release")
            build_data["force_include"] = {
                str(entry): entry.name for entry in (tree / "release").iterdir()
            }
        else:
            _run(tree, "make", f"--jobs={os.cpu_count() or 1}")
            library = (tree / ".libs/libhiz.so.0").resolve()
            build_data["force_include"] = {str(library): "hiz/libhiz.so.0"}
            build_data["pure_python"] = False
            build_data["tag"] = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())

    def finalize(self, *_arguments: Any, **_keywords: Any) -> None:
        self._scratch.cleanup()


def _configured_copy(tree: Path) -> Path:
    """A copy, so that the checkout and any build in it are left as they are."""
    shutil.copytree(ROOT, tree, symlinks=True, ignore=_not_sources)
    if not (ROOT / "PKG-INFO").exists():
        _run(tree, "autoreconf", "--install")
    glad = f"GLAD={shlex.quote(sys.executable)} -m glad"
    _run(tree, "./configure", "--quiet", "--disable-tools", "--disable-tests", glad)
    return tree


def _not_sources(folder: str, names: list[str]) -> list[str]:
    """Git's own folder, build folders and virtual environments, whatever they are called."""
    markers = ("config.status", "pyvenv.cfg")
    return [
        name
        for name in names
        if name == ".git" or any(Path(folder, name, marker).exists() for marker in markers)
    ]


def _run(tree: Path, program: str, *arguments: str) -> None:
    try:
        subprocess.run([program, *arguments], cwd=tree, check=True)
    except FileNotFoundError:
        sys.exit(
            f"{program} is missing: building hiz needs make and a C compiler, "
            "and from git also autoconf, automake, libtool and pkg-config"
        )
