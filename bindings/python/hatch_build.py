"""Runs the autotools build for pip: a wheel gets the library, an sdist the release tarball.

For a Windows wheel, HIZ_WHEEL_DLL names a DLL that is built already.
"""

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

# A DLL's header starts with a signature and the code of its processor.
_PLATFORMS = {
    b"PE\0\0\x64\x86": "win_amd64",
    b"PE\0\0\x4c\x01": "win32",
    b"PE\0\0\x64\xaa": "win_arm64",
}


def version() -> str:
    header = (ROOT / "include/hiz.h").read_text(encoding="utf-8")
    return ".".join(re.findall(r"^#define HIZ_VERSION_[A-Z]+ (\d+)", header, re.MULTILINE))


class Autotools(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        tree = Path(self._scratch.name) / "libhiz"
        if version == "editable":  # HIZ_LIBRARY names the checkout's own build
            return
        if self.target_name == "sdist":
            _configure_copy(tree, needs_spirv=True)
            _run(tree, "make", "distdir", "distdir=release")
            build_data["force_include"] = {
                str(entry): entry.name for entry in (tree / "release").iterdir()
            }
            return
        if dll := os.environ.get("HIZ_WHEEL_DLL"):
            library, name, platform = Path(dll), "libhiz-0.dll", _platform_of(Path(dll))
        else:
            _configure_copy(tree, needs_spirv=False)
            _run(tree, "make", f"--jobs={os.cpu_count() or 1}")
            library, name = tree / ".libs/libhiz.so.0", "libhiz.so.0"
            platform = re.sub(r"[-.]", "_", sysconfig.get_platform())
        build_data["force_include"] = {str(library.resolve()): f"hiz/{name}"}
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{platform}"

    def finalize(self, *_arguments: Any, **_keywords: Any) -> None:
        self._scratch.cleanup()


def _platform_of(dll: Path) -> str:
    if not dll.is_file():
        sys.exit(f"HIZ_WHEEL_DLL is {dll}, and there is no such file in {Path.cwd()}")
    image = dll.read_bytes()
    start = int.from_bytes(image[0x3C:0x40], "little")
    platform = _PLATFORMS.get(image[start : start + 6])
    if not platform or b"hiz_context_create\0" not in image:
        sys.exit(f"HIZ_WHEEL_DLL is {dll}, which is not a libhiz DLL for Windows")
    return platform


def _require_tools(*, is_release: bool, needs_spirv: bool) -> None:
    """Autotools would report most of these as an undefined macro, or not at all."""
    if sys.platform == "win32":
        sys.exit("pip cannot compile hiz on Windows: set HIZ_WHEEL_DLL, as docs/windows.md says")
    compilers = shlex.split(os.environ.get("CC", ""))[:1] or ["gcc", "cc", "clang"]
    tools = {f"a C compiler ({compilers[0]})": compilers, "make": ["make"]}
    if not is_release:
        tools |= {
            "autoconf": ["autoreconf"],
            "automake": ["automake"],
            "libtool": ["libtoolize"],
            "pkg-config": ["pkg-config", "pkgconf"],
        }
        if needs_spirv:
            tools["glslang"] = [os.environ.get("GLSLANG") or "glslangValidator"]
    if missing := [tool for tool, names in tools.items() if not any(map(shutil.which, names))]:
        sys.exit(f"to build hiz, first install: {', '.join(missing)}")


def _configure_copy(tree: Path, *, needs_spirv: bool) -> None:
    """A copy, so that the checkout and any build in it are left as they are."""
    is_release = (ROOT / "PKG-INFO").exists()
    _require_tools(is_release=is_release, needs_spirv=needs_spirv)
    shutil.copytree(ROOT, tree, symlinks=True, ignore=_not_sources)
    if not is_release:
        _run(tree, "autoreconf", "--install")
    settings = [f"GLAD={shlex.quote(sys.executable)} -m glad"]
    if not needs_spirv:  # The package has no Vulkan, whose shaders would take most of the time.
        settings.append("GLSLANG=false")
    _run(tree, "./configure", "--quiet", "--disable-tools", "--disable-tests", *settings)


def _not_sources(folder: str, names: list[str]) -> list[str]:
    """Git's own folder, build folders and virtual environments, whatever they are called."""
    markers = ("config.status", "pyvenv.cfg")
    return [
        name
        for name in names
        if name == ".git" or any(Path(folder, name, marker).exists() for marker in markers)
    ]


def _run(tree: Path, *command: str) -> None:
    subprocess.run(command, cwd=tree, check=True)
