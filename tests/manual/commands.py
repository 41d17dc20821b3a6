"""Finds what is wrong with a block of shell commands, without running them."""

import re
import shlex
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pages import BUILD, ROOT
from references import missing_paths, unknown_names


@cache
def words_of_help(program: Path) -> list[str]:
    return re.findall(r"[\w-]+", subprocess.check_output([program, "--help"], text=True))


@cache
def make_targets() -> list[str]:
    rules = re.findall(r"^([\w -]+):", (BUILD / "Makefile").read_text(), re.MULTILINE)
    return " ".join(rules).split()


def split_commands(text: str) -> Iterator[list[str]]:
    """Gives each simple command, without sudo and without the variables that it sets."""
    for line in text.replace("\\\n", " ").splitlines():
        for command in re.split(r"&&|\|\|?|;", re.sub(r"(^|\s)#.*", "", line)):
            words = [w for w in shlex.split(command) if not re.match(r"\w+=|sudo$", w)]
            if words:
                yield words


def unknown_arguments(program: str, arguments: list[str]) -> list[str]:
    name = Path(program).name
    flags = [word.partition("=")[0] for word in arguments if word.startswith("--")]
    if name == "make":
        plain = re.sub(r"-C \S+|(?<!\S)-\S+", "", " ".join(arguments))
        return [word for word in plain.split() if word not in make_targets()]
    if program == ".ci/run":
        return [word for word in arguments if not (ROOT / ".ci/stages" / word).exists()]
    if name == "bootstrap":
        return [word for word in arguments[:1] if word not in words_of_help(ROOT / name)]
    if name == "configure":
        # Its help gives only one of each pair.
        known = [w.replace("--disable-", "--enable-") for w in words_of_help(ROOT / name)]
        return [flag for flag in flags if flag.replace("--disable-", "--enable-") not in known]
    if name.startswith("hiz-"):
        if not (BUILD / name).exists():
            return [name]
        return [flag for flag in flags if flag not in words_of_help(BUILD / name)]
    return []


def faults_in_commands(text: str) -> Iterator[str]:
    parsed = subprocess.run(["bash", "-n"], input=text, capture_output=True, text=True, check=False)
    if parsed.returncode:
        yield parsed.stderr
        return
    yield from unknown_names(" ".join(re.findall(r"\bHIZ_\w+", text)))
    for program, *arguments in split_commands(text):
        yield from missing_paths(" ".join([program, *arguments]))
        yield from unknown_arguments(program, arguments)
