"""Culling in raylib: draw the buildings, then only the crates that they leave visible."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyray as rl
from numpy.typing import NDArray

import hiz
import town


def draw(indices: Iterable[int]) -> None:
    for index in indices:
        low, high = town.BOXES[index]
        colour = [*town.COLOURS[index].tolist(), 255]
        rl.draw_cube_v(((low + high) / 2).tolist(), (high - low).tolist(), colour)


def world_to_clip() -> NDArray[np.float32]:
    """A raylib Matrix lies row by row in memory, as numpy's arrays do."""
    matrix = rl.matrix_multiply(rl.rl_get_matrix_modelview(), rl.rl_get_matrix_projection())
    return np.frombuffer(bytes(rl.ffi.buffer(rl.ffi.addressof(matrix))), np.float32).reshape(4, 4)


def render(target: Any, camera: Any, pyramid: hiz.Pyramid | None) -> int:
    """Draws the town, culled if there is a pyramid, and returns how many crates were occluded."""
    rl.begin_texture_mode(target)
    rl.clear_background(rl.BLACK)
    rl.begin_mode_3d(camera)
    draw(range(town.BUILDING_COUNT))
    crates = town.BOXES[town.BUILDING_COUNT :]
    reasons = np.full(len(crates), hiz.Reason.VISIBLE, np.uint32)
    if pyramid is not None:
        rl.rl_draw_render_batch_active()  # raylib holds its draws back until it must flush
        pyramid.rebuild(target.depth.id, world_to_clip(), source=hiz.Source.RENDERBUFFER)
        reasons = pyramid.results(crates, hiz.Result.REASON)
    draw(town.BUILDING_COUNT + np.flatnonzero(reasons == hiz.Reason.VISIBLE))
    rl.end_mode_3d()
    rl.end_texture_mode()
    return int(np.count_nonzero(reasons == hiz.Reason.OCCLUDED))


def picture(target: Any) -> bytes:
    image = rl.load_image_from_texture(target.texture)
    pixels = bytes(rl.ffi.buffer(image.data, 4 * town.WIDTH * town.HEIGHT))
    rl.unload_image(image)
    return pixels


def main() -> None:
    rl.set_trace_log_level(rl.TraceLogLevel.LOG_WARNING)
    rl.init_window(town.WIDTH, town.HEIGHT, "libhiz in raylib")
    target = rl.load_render_texture(town.WIDTH, town.HEIGHT)
    frames = []
    with hiz.Context() as context:
        pyramid = context.create_pyramid(
            town.WIDTH, town.HEIGHT, depth=hiz.Depth.STANDARD, clip=hiz.Clip.NEG_ONE_TO_ONE
        )
        for eye, look_at in town.VIEWS:
            perspective = rl.CameraProjection.CAMERA_PERSPECTIVE
            camera = rl.Camera3D(eye, look_at, (0, 1, 0), town.FOV_Y, perspective)
            render(target, camera, None)
            plain = picture(target)
            occluded = render(target, camera, pyramid)
            frames.append(town.Frame(plain, picture(target), occluded))
    gl_error = town.has_gl_error()
    rl.close_window()
    town.report("raylib", frames, gl_error)


if __name__ == "__main__":
    main()
