"""Reads the manual's pages: their anchors, blocks, links and inline code."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"


@dataclass(frozen=True)
class Block:
    name: str  # as a host names it, such as "docs/cpu.md#late-results 2"
    language: str
    text: str


@dataclass
class Page:
    path: Path
    anchors: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)


def anchor_of(heading: str) -> str:
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def read_page(path: Path, root: Path = ROOT) -> Page:
    page = Page(path)
    section, number = str(path.relative_to(root)), 0
    tokens = MarkdownIt().enable("table").parse(path.read_text())
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            page.anchors.append(anchor_of(tokens[index + 1].content))
            section, number = f"{path.relative_to(root)}#{page.anchors[-1]}", 0
        elif token.type in ("fence", "code_block"):
            number += 1
            language = token.info if token.type == "fence" else "sh"
            page.blocks.append(Block(f"{section} {number}", language, token.content))
        for child in token.children or []:
            if child.type == "code_inline":
                page.code.append(child.content)
            page.links += [str(child.attrs[key]) for key in ("href", "src") if key in child.attrs]
    return page


def read_manual() -> list[Page]:
    return [read_page(path) for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])]
