"""Contexts, closing and garbage collection."""

import copy
import ctypes
import gc
from pathlib import Path

import pytest

import hiz
from support import BOXES, DEPTH, MATRIX, STANDARD, VISIBLE, WINDOWS, on_another_thread, run_python

is_texture = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_uint)(
    ("glIsTexture", ctypes.CDLL("opengl32.dll" if WINDOWS else "libGL.so.1"))
)


def pyramid_and_texture(context):
    """A pyramid, and a GL name that shows whether it has been freed."""
    pyramid = context.create_pyramid(64, 64, mipmap=hiz.Mipmap.HALF_SIZE, **STANDARD)
    return pyramid, pyramid.info.mipmap_texture


def test_closing_frees_at_once_and_use_raises(context):
    pyramid, texture = pyramid_and_texture(context)
    with pyramid:
        assert is_texture(texture)
    assert not is_texture(texture)
    pyramid.close()
    with pytest.raises(hiz.Error, match="the pyramid is closed"):
        pyramid.visible(BOXES)


@pytest.mark.parametrize(("ending", "calls_gl"), [("close", True), ("abandon", False)])
@pytest.mark.usefixtures("context")
def test_a_context_takes_its_handles_with_it(ending, calls_gl):
    guest = hiz.Context()
    pyramid, texture = pyramid_and_texture(guest)
    getattr(guest, ending)()
    assert is_texture(texture) != calls_gl
    assert guest.closed
    assert pyramid.closed
    with pytest.raises(hiz.Error, match="closed"):
        pyramid.rebuild(DEPTH, MATRIX)
    with pytest.raises(hiz.Error, match="the context is closed"):
        guest.create_history()
    pyramid.close()
    guest.close()


def test_a_collected_handle_is_freed_by_the_next_call(context):
    pyramid, texture = pyramid_and_texture(context)
    del pyramid
    gc.collect()
    assert is_texture(texture)
    assert context.capabilities
    assert not is_texture(texture)


@pytest.mark.usefixtures("context")
def test_a_handle_outlives_its_context_object_and_neither_calls_gl():
    pyramid, texture = pyramid_and_texture(hiz.Context())
    gc.collect()
    pyramid.rebuild(DEPTH, MATRIX)
    assert pyramid.visible(BOXES).tolist() == VISIBLE
    del pyramid
    gc.collect()
    assert is_texture(texture)


def test_gl_is_not_called_where_it_is_not_current(context):
    with pytest.raises(hiz.Error, match=r"no (EGL or GLX|WGL) context is current"):
        on_another_thread(hiz.Context)
    with hiz.Context() as guest:
        pyramid, texture = pyramid_and_texture(guest)
        for action in pyramid.invalidate, context.self_test:
            with pytest.raises(hiz.Error, match="not current on this thread"):
                on_another_thread(action)
        on_another_thread(pyramid.close)
        assert is_texture(texture)
    assert not is_texture(texture)


def test_headless_contexts_take_turns(pyramid):
    with hiz.Context.headless() as other:
        second = other.create_pyramid(64, 64, **STANDARD)
        assert pyramid.visible(BOXES).tolist() == VISIBLE
        second.rebuild(DEPTH.T, MATRIX)
        assert second.visible(BOXES).tolist() == [False, True, False, True, False]
        with pytest.raises(hiz.Error, match=r"history belongs to another hiz\.Context"):
            pyramid.visible(BOXES, history=other.create_history())
    assert pyramid.visible(BOXES).tolist() == VISIBLE


def test_a_closed_handle_is_no_argument(context, pyramid):
    ring = context.create_readback()
    ring.close()
    with pytest.raises(hiz.Error, match="the readback is closed"):
        pyramid.query(BOXES, hiz.Outputs(readback=ring))


def test_handles_cannot_be_copied(pyramid):
    with pytest.raises(hiz.Error, match="cannot be copied"):
        copy.copy(pyramid)


def test_exit_with_everything_open():
    script = "p = hiz.Context.headless().create_pyramid(8, 8, **STANDARD); print(p.info.width)"
    assert run_python("-c", f"import hiz; from support import *; {script}") == "8\n"


@pytest.mark.parametrize(
    ("statement", "environment", "message"),
    [
        ("hiz.version()", {"HIZ_LIBRARY": "/missing/libhiz.so"}, str(Path("/missing/libhiz.so"))),
        (
            "hiz.version()",
            {"HIZ_LIBRARY": "kernel32.dll" if WINDOWS else "libm.so.6"},
            "not libhiz",
        ),
        ("sys.modules['moderngl'] = None; hiz.Context.headless()", {}, "hiz[headless]"),
        ("hiz.Context.headless(device=99)", {}, "cannot open a headless"),
        pytest.param(
            "hiz.Context.headless()",
            {
                "MESA_GL_VERSION_OVERRIDE": "3.3",
                "MESA_EXTENSION_OVERRIDE": "-GL_ARB_compute_shader",
                "__EGL_VENDOR_LIBRARY_FILENAMES": "/usr/share/glvnd/egl_vendor.d/50_mesa.json",
            },
            "compute",
            marks=pytest.mark.skipif(WINDOWS, reason="it needs Mesa's variables"),
        ),
    ],
)
def test_what_is_missing_is_named(statement, environment, message):
    script = f"import sys, hiz\ntry: {statement}\nexcept hiz.Error as e: print(e.status.name, e)"
    printed = run_python("-c", script, **environment)
    assert printed.startswith("ERROR_UNSUPPORTED")
    assert message in printed
