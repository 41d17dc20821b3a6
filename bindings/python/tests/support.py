"""A 64x64 view in which a box's x and y are pixels, and its z is window depth."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import hiz

ROOT = Path(__file__).resolve().parents[3]
WINDOWS = sys.platform == "win32"
STANDARD = {"depth": hiz.Depth.STANDARD, "clip": hiz.Clip.NEG_ONE_TO_ONE}

# The matrix is not symmetric, so that transposing it by mistake changes the results.
MATRIX = np.array([[1 / 32, 0, 0, -1], [0, 1 / 32, 0, -1], [0, 0, 2, -1], [0, 0, 0, 1]])

# A wall with a window at the lower right, so that flipped or transposed depth shows.
DEPTH = np.full((64, 64), 0.25, np.float32)
DEPTH[:16, 48:] = 1


def box(x, y, z=0.5):
    return [[x, y, z], [x + 4, y + 4, z + 0.125]]


# The boxes are, in order: in the window, behind the wall (two), before the wall, and off screen.
BOXES = np.array([box(52, 4), box(4, 52), box(52, 52), box(4, 52, 0.125), box(90, 4)], np.float32)
VISIBLE = [True, False, False, True, False]


def read(buffer, dtype=np.uint32):
    return np.frombuffer(buffer.read(), dtype).tolist()


def on_another_thread(action):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(action).result()


def run_python(*arguments, **environment):
    """Runs another interpreter that imports this hiz, and returns what it printed."""
    ours = [str(Path(hiz.__file__).parents[1]), str(Path(__file__).parent)]
    paths = os.pathsep.join(filter(None, [*ours, os.environ.get("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": paths, **environment}
    command = [sys.executable, *arguments]
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=300, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
