"""The API reference in the given folder has every public function, and every comment in full."""

import html
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COMMENT = r"/\*((?:(?!\*/).)*)\*/"


def comment_text(comment: str) -> str:
    """Without white space, and without the marks that become formatting."""
    return re.sub(r"(?m)^ +\*(?: +(?:-|\d\.) )?|[\s`]", "", comment)


def page_text(markup: str) -> str:
    return re.sub(r"\s", "", html.unescape(re.sub(r"<[^>]*>", "", markup)))


def main() -> None:
    pages = [page for page in Path(sys.argv[1]).glob("*.html") if not page.match("*_source.html")]
    markup = "".join(page.read_text() for page in pages)
    entries = {
        page_text(title).lstrip("\u25c6"): page_text(body)
        for title, body in re.findall(
            r'<h2 class="memtitle">(.*?)</h2>(.*?)(?=<h2|</html>)', markup, re.DOTALL
        )
    }
    headers = "".join((ROOT / "include" / name).read_text() for name in ("hiz.h", "hiz_vulkan.h"))
    functions = re.findall(r"(hiz_\w+);", (ROOT / "lib/hiz.map").read_text())
    assert "hiz_query_aabbs" in functions

    missing = []
    for name in [*functions, "hiz_load", "hiz_unload", "hiz_load_vulkan"]:
        above = re.search(COMMENT + rf"\n[\w *]*\b{name}\(", headers, re.DOTALL)
        entry = entries.get(f"{name}()")
        if entry is None or (above and comment_text(above[1]) not in entry):
            missing.append(name)

    text = page_text(markup)
    comments = [c for c in re.findall(COMMENT, headers, re.DOTALL) if not c.startswith(" ----")]
    missing += [comment for comment in comments if comment_text(comment) not in text]
    if missing:
        sys.exit("The API reference lacks:\n" + "\n".join(missing))
    print(f"the API reference has {len(functions)} functions and {len(comments)} comments")


if __name__ == "__main__":
    main()
