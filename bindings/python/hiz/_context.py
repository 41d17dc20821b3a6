"""The context, which makes every other handle."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _abi
from ._conventions import Conventions, conventions_desc
from ._enums import Clip, Depth, Encoding, Extreme, Feature, Kind, Mipmap
from ._error import Error
from ._gl import GLContext
from ._handle import Closable, Connection
from ._headless import HeadlessContext
from ._litmap import Litmap
from ._objects import Hierarchy, ObjectsLike
from ._pyramid import Pyramid
from ._query import History
from ._readback import Readback

if TYPE_CHECKING:
    import moderngl


@dataclass(frozen=True)
class Capabilities:
    """See hiz_capabilities."""

    gl_version: int
    is_es: int
    features: Feature
    max_size: int
    max_views: int
    max_objects: int
    max_storage_blocks: int
    max_storage_block_bytes: int
    reads_multisampled_framebuffers: int
    reads_multisampled_arrays: int
    reads_cube_map_arrays: int
    max_stride: int


class Context(Closable):
    """libhiz in the current EGL, GLX or WGL context, which must be current for every call."""

    def __init__(
        self, *, restore_state: bool = True, disabled_features: Feature | None = None
    ) -> None:
        self._connection = Connection(
            GLContext(), restore_state=restore_state, disabled_features=disabled_features
        )

    @classmethod
    def headless(
        cls, *, device: int | None = None, disabled_features: Feature | None = None
    ) -> Context:
        """Runs libhiz in its own GL context, which each call makes current. `device` is EGL's."""
        gl, context = HeadlessContext(device), cls.__new__(cls)
        try:
            context._connection = Connection(
                gl, restore_state=True, disabled_features=disabled_features
            )
        except Error:
            gl.release()
            raise
        return context

    @property
    def gl(self) -> moderngl.Context:
        """The moderngl context of `Context.headless()`, made current."""
        with self._connection.entered(needs_full_access="`gl`"):
            if self._connection.gl.owned is None:
                raise Error("only a headless context has `gl`: this one joined the host's")
            return self._connection.gl.owned

    @property
    def capabilities(self) -> Capabilities:
        found = _abi.Capabilities()
        self._connection.call("hiz_context_get_capabilities", self._connection.address, found)
        return Capabilities(**found.as_dict())

    @property
    def closed(self) -> bool:
        return self._connection.address is None

    def close(self) -> None:
        """Closes the context and its handles, or abandons them if the GL context is not current."""
        self._connection.close(call_gl=True)

    def abandon(self) -> None:
        """Closes the context without calling GL, for when the GL context is lost or gone."""
        self._connection.close(call_gl=False)

    def self_test(self) -> None:
        """Waits for the GPU, and raises if the driver gives wrong answers. If so, do not cull."""
        self._connection.call("hiz_context_self_test", self._connection.address)

    def create_pyramid(
        self,
        width: int,
        height: int,
        *,
        depth: Depth,
        clip: Clip,
        kind: Kind = Kind.HIZ,
        flip_y: bool = False,
        depth_clamp: bool = False,
        keeps_farthest: bool = False,
        depth_range: tuple[float, float] | None = None,
        encoding: Encoding = Encoding.PROJECTED,
        encoding_range: tuple[float, float] | None = None,
        block_size: int | None = None,
        extremes: Extreme = Extreme.FARTHEST,
        view_count: int = 1,
        max_square: int | None = None,
        mipmap: Mipmap = Mipmap.NONE,
        mipmap_extreme: Extreme | None = None,
    ) -> Pyramid:
        """The keywords are the fields of hiz_conventions and hiz_pyramid_desc."""
        conventions = Conventions(
            depth,
            clip,
            flip_y=flip_y,
            depth_clamp=depth_clamp,
            keeps_farthest=keeps_farthest,
            depth_range=depth_range,
            encoding=encoding,
            encoding_range=encoding_range,
        )
        desc = _abi.PyramidDesc(
            kind=kind,
            conventions=conventions_desc("conventions", conventions),
            width=width,
            height=height,
            block_size=block_size,
            extremes=extremes,
            view_count=view_count,
            max_square=max_square,
            mipmap=mipmap,
            mipmap_extreme=mipmap_extreme,
        )
        return Pyramid(self._connection, desc)

    def create_history(self) -> History:
        return History(self._connection)

    def create_hierarchy(self, objects: ObjectsLike) -> Hierarchy:
        """Copies static boxes or spheres into a BVH."""
        return Hierarchy(self._connection, objects)

    def create_readback(self, slot_count: int = 4) -> Readback:
        """Creates a ring that holds the results of 1 to 64 outstanding queries."""
        return Readback(self._connection, slot_count)

    def create_litmap(
        self,
        width: int,
        height: int,
        *,
        camera: Conventions,
        light: Conventions,
        view_count: int = 1,
    ) -> Litmap:
        """The size is in the light's texels. A point light has 6 views."""
        desc = _abi.LitmapDesc(
            view_count=view_count,
            camera=conventions_desc("camera", camera),
            light=conventions_desc("light", light),
            width=width,
            height=height,
        )
        return Litmap(self._connection, desc)
