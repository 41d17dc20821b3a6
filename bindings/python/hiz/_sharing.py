"""Whether a moderngl object's name means that object in libhiz's GL context.

Comparing moderngl contexts does not tell: several may wrap one GL context, or share its objects.
"""

import uuid
from enum import Enum, auto
from typing import Any

from ._error import Error
from ._gl import GLContext
from ._names import is_released, moderngl_class
from ._native import create_shader, function, is_shader_of, system


class _Relation(Enum):
    SAME = auto()
    SHARED = auto()
    SEPARATE = auto()
    UNKNOWN = auto()


class ContextCheck:
    """Refuses the objects of other GL contexts. libhiz's context must be current for each check."""

    def __init__(self, gl: GLContext) -> None:
        self._gl = gl
        self._relations: dict[Any, _Relation] = {}

    def __call__(self, name: str, value: Any) -> None:
        kind, theirs = moderngl_class(value), value.ctx
        if theirs is self._gl.owned:
            return
        if is_released(theirs):
            raise Error(f"{name} is a moderngl {kind} of a context that has been released")
        if theirs not in self._relations:
            self._relations[theirs] = self._relation(theirs)
        relation = self._relations[theirs]
        if relation is _Relation.SEPARATE:
            raise Error(f"{name} is a moderngl {kind} of another GL context")
        if relation is _Relation.SHARED and kind == "Framebuffer":
            raise Error(
                f"{name} is a moderngl Framebuffer of another GL context, and contexts share no "
                "framebuffers: pass its depth attachment"
            )

    def _relation(self, theirs: Any) -> _Relation:
        # This is the glcontext object that opened their context, or a mere function loader.
        backend = theirs.mglo._context
        if not hasattr(backend, "standalone"):
            return _Relation.UNKNOWN
        is_native = type(backend).__module__.endswith(system.NAME.lower())
        if is_native != (self._gl.window_system == system.SONAME):
            return _Relation.SEPARATE
        if self._gl.owned is not None and backend.standalone:
            return _Relation.SEPARATE
        # A failed switch of GLX contexts would end the process, so they are not probed.
        return _probe(theirs) if is_native else _Relation.UNKNOWN


def _probe(theirs: Any) -> _Relation:
    """Makes their context current for a moment, and looks for a shader of ours in it.

    A fence would not tell: NVIDIA's driver knows each one in every context.
    """
    ours, source = system.current(), uuid.uuid4().hex.encode()
    shader = create_shader(source)
    try:
        system.Binding(ours.display).make_current()
        theirs.mglo.__enter__()
        context = system.current().context
        if context is None:  # It is current on another thread.
            return _Relation.UNKNOWN
        if context == ours.context:
            return _Relation.SAME
        return _Relation.SHARED if is_shader_of(shader, source) else _Relation.SEPARATE
    finally:
        ours.make_current()
        function("glDeleteShader")(shader)
