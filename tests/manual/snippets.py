"""Puts the manual's blocks into their hosts, and builds and runs those."""

import os
import re
import subprocess
import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from pages import BUILD, ROOT, Block

HOSTS = Path(__file__).with_name("hosts")
INSERT = re.compile(r"^( *)(?:#|//) INSERT (\S+)(?: (\d+))?\n", re.MULTILINE)
COMPILERS = {".c": ["cc", "-std=c11"], ".cpp": ["c++", "-std=c++20"]}
INTERPRETERS = {".py": [sys.executable], ".sh": ["bash", "-euo", "pipefail"]}


def name_in(insert: re.Match[str]) -> str:
    return f"{insert[2]} {insert[3] or 1}"


def blocks_without_host(blocks: Iterable[Block], hosts: Iterable[str]) -> list[str]:
    hosted = {name_in(insert) for host in hosts for insert in INSERT.finditer(host)}
    return [block.name for block in blocks if block.language != "sh" and block.name not in hosted]


def fill(host: str, blocks: Iterable[Block]) -> str:
    """Raises a KeyError with the name of a block that the manual lacks."""
    texts = {block.name: block.text for block in blocks}
    return INSERT.sub(lambda insert: textwrap.indent(texts[name_in(insert)], insert[1]), host)


def call(command: list[str | Path], folder: Path) -> str:
    environment = os.environ | {
        "ROOT": str(ROOT),
        "BUILD": str(BUILD),
        "HIZ_LIBRARY": str(BUILD / ".libs/libhiz.so.0"),
        "LD_LIBRARY_PATH": str(BUILD / ".libs"),
        "PYTHONPATH": str(ROOT / "bindings/python"),
    }
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def compile_host(source: Path) -> Path:
    program = source.with_suffix("")
    packages = call(["pkg-config", "--cflags", "--libs", "epoxy", "vulkan", "sdl2", "glfw3"], ROOT)
    command: list[str | Path] = [*COMPILERS[source.suffix], "-Wall", "-Wextra", "-Werror"]
    command += [f"-I{folder}" for folder in (HOSTS, ROOT, ROOT / "include", BUILD / "include")]
    command += [source, "-o", program, f"-L{BUILD}/.libs", "-lhiz"]
    command += [BUILD / "tools/.libs/libtools.a", BUILD / "tools/vulkan/.libs/libplumbing.a"]
    call([*command, *packages.split(), "-lm"], source.parent)
    return program


def run(source: Path) -> None:
    """In Python, a comment after a print() is what that must print."""
    if source.suffix in COMPILERS:
        call([compile_host(source)], source.parent)
        return
    printed = call([*INTERPRETERS[source.suffix], source], source.parent)
    if source.suffix == ".py":
        promised = re.findall(r"print\(.*  # (.*)", source.read_text())
        assert printed.splitlines() == promised, f"it printed:\n{printed}"
