"""The ABI check lets a library grow, and catches each kind of break."""

import subprocess
import sys
from pathlib import Path

import pytest

HEADER = """
#define HIZ_VERSION_MINOR 0
#define HIZ_NONE 0xffU
enum { HIZ_ONE = 1, HIZ_TWO = 2 };
typedef struct hiz_handle hiz_handle;
typedef struct hiz_inner { unsigned struct_size; unsigned count; } hiz_inner;
typedef struct hiz_outer {
    unsigned struct_size; unsigned kind; unsigned width; unsigned height; const hiz_inner *inner;
} hiz_outer;
"""
SOURCE = """
#include "hiz.h"
struct hiz_handle { int secret; };
int hiz_use(hiz_handle *handle, const hiz_outer *outer) { return handle->secret + outer->kind; }
int hiz_other(int n) { return n; }
"""
GROW = ("*inner;", "*inner; const hiz_inner *added;")
GROW_INNER = ("count;", "count; unsigned added;")


def run(action, folder, edits):
    for name, text in (("hiz.h", HEADER), ("hiz.c", SOURCE)):
        for old, new in edits:
            assert old in HEADER + SOURCE
            text = text.replace(old, new)
        (folder / name).write_text(text)
    subprocess.check_call(["cc", "-g", "-shared", "-fPIC", "hiz.c", "-o", "hiz.so"], cwd=folder)
    script = Path(__file__).with_name("abi.py")
    command = [sys.executable, script, action, "hiz.so", "--header", "hiz.h", "--baseline", "."]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.fixture
def baseline(tmp_path):
    assert run("renew", tmp_path, []).returncode == 0
    return tmp_path


def test_growth_and_private_changes_pass(baseline):
    edits = [
        GROW,
        GROW_INNER,
        ("HIZ_TWO = 2", "HIZ_TWO = 2, HIZ_THREE = 3"),
        ("HIZ_VERSION_MINOR 0", "HIZ_VERSION_MINOR 1"),
        ("int secret;", "double more; int secret;"),
        ("int hiz_other", "void hiz_new(void) {} int hiz_other"),
    ]
    result = run("check", baseline, edits)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("old", "new", "culprit"),
    [
        ("unsigned width;", "unsigned a; unsigned b; unsigned width;", "width"),
        ("unsigned width; unsigned height;", "unsigned height; unsigned width;", "width"),
        ("unsigned width;", "float width;", "width"),
        ("unsigned count;", "float count;", "count"),
        ("unsigned height;", "", "height"),
        ("hiz_other(int n)", "hiz_other(long n)", "hiz_other"),
        ("int hiz_other", "static int hiz_other", "hiz_other"),
        ("HIZ_TWO = 2", "HIZ_TWO = 20", "HIZ_TWO"),
        ("0xffU", "0xfeU", "HIZ_NONE"),
    ],
)
def test_a_break_is_caught_even_beside_growth(baseline, old, new, culprit):
    result = run("check", baseline, [GROW, GROW_INNER, (old, new)])
    assert "breaks hosts" in result.stderr
    assert result.returncode == 1
    assert culprit in result.stdout
