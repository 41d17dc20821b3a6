"""What the build says when it cannot start. `check.sh install` covers the builds that succeed."""

import shutil
import subprocess
import sys

import pytest

from support import ROOT

TOOLS = {
    "gcc": "a C compiler (gcc)",
    "make": "make",
    "autoreconf": "autoconf",
    "automake": "automake",
    "libtoolize": "libtool",
    "pkg-config": "pkg-config",
    "glslangValidator": "glslang",
}


def refusal(target, folder, **environment):
    command = [sys.executable, "-m", "hatchling", "build", "--target", target, "-d", folder]
    done = subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode != 0
    return done.stderr.strip()


@pytest.mark.parametrize("missing", TOOLS)
def test_a_missing_tool_is_named(missing, tmp_path):
    for program in TOOLS.keys() - {missing}:
        (tmp_path / program).symlink_to(shutil.which("false"))
    said = refusal("sdist", tmp_path, PATH=str(tmp_path))
    assert said == f"to build hiz, first install: {TOOLS[missing]}"


def test_a_wheel_names_all_that_it_lacks_and_needs_no_glslang(tmp_path):
    said = refusal("wheel", tmp_path, PATH=str(tmp_path), CC="my-cc -O2")
    assert said.endswith(": a C compiler (my-cc), make, autoconf, automake, libtool, pkg-config")


@pytest.mark.parametrize(
    ("path", "reason"), [("absent.dll", "no such file"), (sys.executable, "not a libhiz DLL")]
)
def test_a_windows_wheel_needs_the_dll(path, reason, tmp_path):
    assert reason in refusal("wheel", tmp_path, HIZ_WHEEL_DLL=path)
