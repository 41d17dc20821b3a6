"""The manual's snippets run, and its commands, links and names lead somewhere."""

import pytest

from commands import faults_in_commands
from pages import read_manual
from references import broken_references
from snippets import HOSTS, blocks_without_host, fill, run

PAGES = read_manual()
BLOCKS = [block for page in PAGES for block in page.blocks]
COMMANDS = [block for block in BLOCKS if block.language == "sh"]
HOST_PATHS = sorted(HOSTS.glob("*.in"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.path.name)
def test_links_names_and_paths_exist(page):
    assert list(broken_references(page)) == []


@pytest.mark.parametrize("block", COMMANDS, ids=lambda block: block.name)
def test_commands_parse_and_name_what_exists(block):
    assert list(faults_in_commands(block.text)) == []


def test_every_other_block_has_a_host():
    assert len({block.name for block in BLOCKS}) == len(BLOCKS), "a page repeats a heading"
    assert blocks_without_host(BLOCKS, [path.read_text() for path in HOST_PATHS]) == []


@pytest.mark.parametrize("host", HOST_PATHS, ids=lambda host: host.stem)
def test_host_runs(host, tmp_path):
    source = tmp_path / host.stem
    source.write_text(fill(host.read_text(), BLOCKS))
    run(source)
