"""Each check of the manual notices the fault that it is for."""

from dataclasses import replace

import pytest

from commands import faults_in_commands
from pages import ROOT, read_page
from references import broken_references
from snippets import HOSTS, blocks_without_host, fill, run


def page_of(text, folder):
    (folder / "page.md").write_text(f"# A title\n\n{text}\n")
    return read_page(folder / "page.md", folder)


@pytest.mark.parametrize(
    ("host", "right", "wrong", "complaint"),
    [
        ("readme.c", ".name = depth", ".texture = depth", "no member named"),
        ("readme.c", ".name = depth", ".name = depth + 99", "Assertion"),
        ("readme.py", "Context.headless", "Context.gone", "AttributeError"),
    ],
)
def test_a_broken_snippet_fails_its_host(host, right, wrong, complaint, tmp_path):
    blocks = read_page(ROOT / "README.md").blocks
    broken = [replace(block, text=block.text.replace(right, wrong)) for block in blocks]
    (tmp_path / host).write_text(fill((HOSTS / f"{host}.in").read_text(), broken))
    with pytest.raises(AssertionError, match=complaint):
        run(tmp_path / host)


def test_python_must_print_what_its_comment_says(tmp_path):
    (tmp_path / "host.py").write_text("print(1 + 1)  # 3\n")
    with pytest.raises(AssertionError, match="it printed:\n2"):
        run(tmp_path / "host.py")


def test_a_block_needs_a_host_even_without_a_language(tmp_path):
    page = page_of("```c\nfirst\n```\n\n```\nsecond\n```", tmp_path)
    assert blocks_without_host(page.blocks, ["// INSERT page.md#a-title\n"]) == [
        "page.md#a-title 2"
    ]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("[here](page.md#a-title), [gone](gone.md)", "gone.md"),
        ("| a |\n|---|\n| [here](#a-title), [gone](#gone) |", "#gone"),
        ("![gone](gone.png)", "gone.png"),
        ("`hiz_version()`, `hiz_gone()`", "hiz_gone"),
        ("`HIZ_REASON_*`, `HIZ_GONE_*`", "HIZ_GONE_*"),
        ("`hiz_objects.subset`, `hiz_objects.padding`", "hiz_objects.padding"),
        ("`tests/gpu/paths`, `tests/gpu/gone`", "tests/gpu/gone"),
    ],
)
def test_a_reference_must_lead_somewhere(text, fault, tmp_path):
    assert list(broken_references(page_of(text, tmp_path))) == [fault]


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        ("hiz-demo 'open", "unexpected EOF"),
        ("hiz-demo --walk 3 --gone", "--gone"),
        ("hiz-gone", "hiz-gone"),
        ("make -C build check && sudo make gone A=1", "gone"),
        ("./configure --disable-tools --enable-gone", "--enable-gone"),
        ("./bootstrap gone", "gone"),
        (".ci/run style gone", "gone"),
        ("build-aux/gone.sh", "build-aux/gone.sh"),
        ("HIZ_GONE=1 true", "HIZ_GONE"),
    ],
)
def test_a_command_must_make_sense(command, fault):
    (found,) = faults_in_commands(command)
    assert fault in found
