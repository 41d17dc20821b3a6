"""Real hosts, each in a process of its own. All but moderngl need a display."""

import pytest

from support import ROOT, run_python

PYGLET_WITH_PYOPENGL = """
import pyglet, hiz
from OpenGL import GL
from support import *

window = pyglet.window.Window(64, 64, visible=False)
texture, buffer = GL.glGenTextures(1), pyglet.gl.GLuint()
GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, GL.GL_R32F, 64, 64, 0, GL.GL_RED, GL.GL_FLOAT, DEPTH)
pyglet.gl.glGenBuffers(1, buffer)
GL.glBindBuffer(GL.GL_ARRAY_BUFFER, buffer.value)
GL.glBufferData(GL.GL_ARRAY_BUFFER, BOXES, GL.GL_STATIC_DRAW)
with hiz.Context() as context:
    pyramid = context.create_pyramid(64, 64, **STANDARD)
    pyramid.rebuild(texture, MATRIX)
    batches = pyramid.batches(hiz.Objects(BOXES, mesh_indices=range(len(BOXES))))
    assert batches.instance_counts.tolist() == VISIBLE
    print(pyramid.visible(hiz.Objects(buffer, len(BOXES))).tolist() == VISIBLE, GL.glGetError())
    window.close()
"""


@pytest.mark.parametrize("host", ["moderngl", "raylib", "panda3d"])
def test_culling_leaves_the_hosts_picture_alone(host):
    assert "identical pictures, no GL error" in run_python(ROOT / f"examples/hosts/{host}_host.py")


def test_names_from_pyglet_and_pyopengl_and_a_window_closed_first():
    assert run_python("-c", PYGLET_WITH_PYOPENGL) == "True 0\n"
