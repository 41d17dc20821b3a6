"""Culling in Panda3D: a draw callback queries the finished depth, and culled nodes are hidden.

The answers serve the next frame, which is exact while the camera and the scene stand still.
"""

from typing import Any

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d import core

import hiz
import town


def add_box(parent: Any, index: int) -> Any:
    vertices = core.GeomVertexData("box", core.GeomVertexFormat.get_v3(), core.Geom.UH_static)
    vertices.modify_array(0).modify_handle().copy_data_from(town.TRIANGLES[index])
    triangles = core.GeomTriangles(core.Geom.UH_static)
    triangles.add_next_vertices(36)
    mesh = core.Geom(vertices)
    mesh.add_primitive(triangles)
    node = parent.attach_new_node(core.GeomNode(f"box {index}"))
    node.node().add_geom(mesh)
    node.set_color(*town.COLOURS[index] / 255)
    return node


class Town:
    def __init__(self) -> None:
        self.base = ShowBase(windowType="offscreen")
        self.nodes = [add_box(self.base.render, index) for index in range(len(town.BOXES))]
        self.colour, self.depth = core.Texture(), core.Texture()
        target = self.base.win.make_texture_buffer("town", town.WIDTH, town.HEIGHT, self.colour)
        target.add_render_texture(self.depth, target.RTM_bind_or_copy, target.RTP_depth)
        lens = core.PerspectiveLens()
        lens.set_aspect_ratio(town.WIDTH / town.HEIGHT)
        lens.set_min_fov(town.FOV_Y)
        lens.set_near_far(town.NEAR, town.FAR)
        self.camera = self.base.make_camera(target, lens=lens)
        self.base.camNode.set_active(False)
        self.region = self.camera.node().get_display_region(0)
        self.base.graphicsEngine.render_frame()  # opens the buffer, and leaves GL current

    def render(self) -> bytes:
        self.base.graphicsEngine.render_frame()
        self.base.graphicsEngine.extract_texture_data(self.colour, self.base.win.get_gsg())
        return bytes(self.colour.get_ram_image_as("RGBA"))

    def rebuild(self, pyramid: hiz.Pyramid) -> None:
        gsg = self.base.win.get_gsg()
        name = self.depth.prepare_now(0, gsg.get_prepared_objects(), gsg).get_native_id()
        view = self.base.render.get_mat(self.camera)
        world_to_clip = view * self.camera.node().get_lens().get_projection_mat()
        pyramid.rebuild(name, np.array(world_to_clip).T)  # Panda3D multiplies row vectors


def draw_view(scene: Town, pyramid: hiz.Pyramid, readback: hiz.Readback) -> town.Frame:
    def draw_then_query(callback_data: Any) -> None:
        callback_data.upcall()
        scene.rebuild(pyramid)
        pyramid.query(town.BOXES, hiz.Outputs(readback=readback, result_format=hiz.Result.REASON))

    for node in scene.nodes:
        node.show()
    scene.region.set_draw_callback(core.PythonCallbackObject(draw_then_query))
    plain = scene.render()
    scene.region.clear_draw_callback()
    reasons = readback.wait().results
    for index in np.flatnonzero(reasons != hiz.Reason.VISIBLE):
        scene.nodes[index].hide()
    return town.Frame(plain, scene.render(), int(np.count_nonzero(reasons == hiz.Reason.OCCLUDED)))


def main() -> None:
    # Panda3D is kept from polling GL errors, so that any are left for the check below.
    settings = ["coordinate-system y-up-right", "textures-power-2 none", "audio-library-name null"]
    core.load_prc_file_data("", "\n".join([*settings, "gl-force-no-error true"]))
    scene = Town()
    frames = []
    with hiz.Context() as context:
        pyramid = context.create_pyramid(
            town.WIDTH, town.HEIGHT, depth=hiz.Depth.STANDARD, clip=hiz.Clip.NEG_ONE_TO_ONE
        )
        readback = context.create_readback()
        for eye, target in town.VIEWS:
            scene.camera.set_pos(*eye)
            scene.camera.look_at(*target)
            frames.append(draw_view(scene, pyramid, readback))
    town.report("Panda3D", frames, town.has_gl_error())


if __name__ == "__main__":
    main()
