"""Two-phase culling in moderngl, with indirect draws: no result comes back to the CPU."""

import sys
from typing import Any

import moderngl
import numpy as np
from numpy.typing import ArrayLike, NDArray

import hiz
import town

VERTEX_SHADER = """#version 330
uniform mat4 world_to_clip;
in vec3 position;
in vec3 colour;
flat out vec3 paint;
void main() { gl_Position = world_to_clip * vec4(position, 1.0); paint = colour; }
"""
FRAGMENT_SHADER = """#version 330
flat in vec3 paint;
out vec4 pixel;
void main() { pixel = vec4(paint, 1.0); }
"""


def camera_matrix(eye: ArrayLike, target: ArrayLike) -> NDArray[np.float32]:
    back = np.subtract(eye, target)
    right = np.cross((0, 1, 0), back)
    axes = np.array([right, np.cross(back, right), back])
    view = np.eye(4)
    view[:3, :3] = axes / np.linalg.norm(axes, axis=1, keepdims=True)
    view[:3, 3] = -view[:3, :3] @ np.asarray(eye)
    zoom, near, far = 1 / np.tan(np.radians(town.FOV_Y / 2)), town.NEAR, town.FAR
    projection = np.diag([zoom * town.HEIGHT / town.WIDTH, zoom, (near + far) / (near - far), 0])
    projection[2, 3], projection[3, 2] = 2 * near * far / (near - far), -1
    return np.asarray(projection @ view, np.float32)


class Renderer:
    def __init__(self, gl: moderngl.Context) -> None:
        size = (town.WIDTH, town.HEIGHT)
        self.depth = gl.depth_texture(size)
        self.target = gl.framebuffer(gl.renderbuffer(size), self.depth)
        self.program: Any = gl.program(vertex_shader=VERTEX_SHADER, fragment_shader=FRAGMENT_SHADER)
        positions = gl.buffer(town.TRIANGLES)
        colours = gl.buffer(np.repeat(town.COLOURS / 255, 36, axis=0).astype(np.float32))
        content = [(positions, "3f", "position"), (colours, "3f", "colour")]
        self.meshes = gl.vertex_array(self.program, content)
        # moderngl's commands are 20 bytes, even without indices.
        commands = [(36, 1, 36 * index, 0, 0) for index in range(len(town.BOXES))]
        self.templates = gl.buffer(np.array(commands, np.uint32))
        gl.enable(moderngl.DEPTH_TEST)

    def begin(self, world_to_clip: NDArray[np.float32]) -> None:
        self.target.use()
        self.target.clear()
        self.program["world_to_clip"].write(world_to_clip.tobytes(order="F"))


def walk(gl: moderngl.Context, context: hiz.Context) -> list[town.Frame]:
    renderer = Renderer(gl)
    pyramid = context.create_pyramid(
        town.WIDTH, town.HEIGHT, depth=hiz.Depth.STANDARD, clip=hiz.Clip.NEG_ONE_TO_ONE
    )
    history = context.create_history()
    boxes = gl.buffer(town.BOXES)
    commands = gl.buffer(reserve=renderer.templates.size)
    totals = gl.buffer(reserve=4 * hiz.TOTALS_WORDS)
    draws = hiz.DrawList(renderer.templates, commands, command_bytes=20)
    outputs = hiz.Outputs(draws=draws, totals=totals)

    frames = []
    for eye, target in town.VIEWS * 2:
        world_to_clip = camera_matrix(eye, target)
        renderer.begin(world_to_clip)
        history.replay(boxes, outputs)
        renderer.meshes.render_indirect(commands)
        pyramid.rebuild(renderer.depth, world_to_clip)
        pyramid.query(boxes, outputs, history=history)
        renderer.meshes.render_indirect(commands)

        culled = renderer.target.read(components=4)
        occluded = np.frombuffer(totals.read(), np.uint32)[hiz.Reason.OCCLUDED]
        renderer.begin(world_to_clip)
        renderer.meshes.render()
        frames.append(town.Frame(renderer.target.read(components=4), culled, int(occluded)))
    return frames[1:]  # The first frame has no history, so nothing occludes.


def main() -> None:
    egl: dict[str, Any] = {"backend": "egl", "libegl": "libEGL.so.1", "libgl": "libEGL.so.1"}
    gl = moderngl.create_context(standalone=True, **({} if sys.platform == "win32" else egl))
    with hiz.Context() as context:
        frames = walk(gl, context)
    town.report(f"moderngl on {gl.info['GL_RENDERER']}", frames, gl.error != "GL_NO_ERROR")


if __name__ == "__main__":
    main()
