"""Finds the links, names and paths of a page that lead nowhere."""

import re
import subprocess
from collections.abc import Iterator
from functools import cache

from pages import ROOT, Page, read_page

NAME = r"\b(?:hiz|HIZ)_\w+"
# These leave out paths with a placeholder, and those under an installation's lib/.
PATH = r"(?:bench|bindings|build-aux|examples|shaders|tests|tools|\.ci)/[a-z0-9_./-]*|lib/\S+\.[ch]"


@cache
def source_names() -> set[str]:
    command = ["git", "grep", "-IohP", NAME, "--", ":!*.md", ":!tests/manual"]
    return set(subprocess.check_output(command, cwd=ROOT, text=True).split())


@cache
def public_fields() -> dict[str, list[str]]:
    headers = "".join(path.read_text() for path in ROOT.glob("include/*.h"))
    headers = re.sub(r"/\*.*?\*/", "", headers, flags=re.DOTALL)
    structs = re.findall(r"struct (hiz_\w+) \{(.*?)\}", headers, re.DOTALL)
    return {name: re.findall(r"\w+", body) for name, body in structs}


def broken_links(page: Page) -> Iterator[str]:
    for link in page.links:
        if "://" in link:
            continue
        name, _, anchor = link.partition("#")
        target = page.path.parent / name if name else page.path
        if not target.exists() or (
            anchor and anchor not in read_page(target, target.parent).anchors
        ):
            yield link


def unknown_names(text: str) -> Iterator[str]:
    for name, wildcard, member in re.findall(rf"({NAME})(?:(\*)|\.(\w+))?", text):
        if wildcard:
            if not any(known.startswith(name) for known in source_names()):
                yield name + wildcard
        elif name not in source_names():
            yield name
        elif member and member not in public_fields().get(name, [member]):
            yield f"{name}.{member}"


def missing_paths(text: str) -> Iterator[str]:
    """A test program has the path of its source."""
    for word in text.split():
        if re.fullmatch(PATH, word) and not any((ROOT / (word + s)).exists() for s in ("", ".c")):
            yield word


def broken_references(page: Page) -> Iterator[str]:
    yield from broken_links(page)
    for code in page.code:
        yield from unknown_names(code)
        yield from missing_paths(code)
