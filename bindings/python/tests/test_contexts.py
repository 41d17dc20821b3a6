"""Other GL contexts, other threads and forked processes."""

from concurrent.futures import ThreadPoolExecutor

import moderngl
import pytest

import hiz
from hiz._native import system
from support import (
    BOXES,
    DEPTH,
    MATRIX,
    STANDARD,
    VISIBLE,
    WINDOWS,
    on_another_thread,
    read,
    run_python,
)

forks = pytest.mark.skipif(WINDOWS, reason="Windows has no fork")


def built(context, depth=DEPTH):
    pyramid = context.create_pyramid(64, 64, **STANDARD)
    pyramid.rebuild(depth, MATRIX)
    return pyramid


def objects_of(gl):
    """Two new contexts give these objects the same names, sizes and formats."""
    return gl.depth_texture((64, 64), DEPTH), gl.buffer(BOXES), gl.buffer(bytes(20))


@pytest.mark.parametrize("joined", [False, True])
def test_objects_of_another_context_are_refused(joined):
    other = system.open_context(moderngl.create_context, None)
    foreign_depth, foreign_boxes, foreign_results = objects_of(other)
    with hiz.Context.headless() as owner, hiz.Context() as guest:
        context = guest if joined else owner
        depth, boxes, results = objects_of(owner.gl)
        assert foreign_results.glo <= results.glo  # so the bare name is a buffer here too
        pyramid = built(context, depth)
        with pytest.raises(hiz.Error, match="boxes is a moderngl Buffer of another GL context"):
            pyramid.visible(foreign_boxes)
        with pytest.raises(hiz.Error, match="results is a moderngl Buffer of another GL context"):
            pyramid.query(boxes, hiz.Outputs(results=hiz.Array(foreign_results)))
        assert read(results) == [0] * 5
        assert pyramid.visible(boxes).tolist() == VISIBLE
        with pytest.raises(hiz.Error, match="depth is a moderngl Texture of another GL context"):
            pyramid.rebuild(foreign_depth, MATRIX)
        assert pyramid.visible(boxes).all()
        current = system.current()
        other.release()
        current.make_current()
        with pytest.raises(hiz.Error, match="of a context that has been released"):
            context.create_hierarchy(foreign_boxes)
        assert owner.gl.error == "GL_NO_ERROR"


def test_objects_of_a_sharing_context_are_taken_but_for_framebuffers(gl):
    depth, boxes, _ = objects_of(gl)
    framebuffer = gl.framebuffer(depth_attachment=depth)
    gl.finish()
    first = system.current()
    sharing = first._replace(context=system.create_shared_context(first))
    assert sharing.make_current()
    with hiz.Context() as guest:
        pyramid = built(guest, depth)
        assert pyramid.visible(boxes).tolist() == VISIBLE
        with pytest.raises(hiz.Error, match="contexts share no framebuffers"):
            pyramid.rebuild(framebuffer, MATRIX)
    system.destroy_context(sharing)


def test_objects_of_a_second_moderngl_wrapper_are_taken(context):
    moderngl.init_context()
    depth, boxes, _ = objects_of(moderngl.get_context())
    assert boxes.ctx is not context.gl
    assert built(context, depth).visible(boxes).tolist() == VISIBLE


def test_threads_take_turns_with_a_headless_context(gl, pyramid):
    boxes = gl.buffer(BOXES)
    gl.finish()
    assert on_another_thread(lambda: pyramid.visible(boxes)).tolist() == VISIBLE
    on_another_thread(lambda: pyramid.rebuild(DEPTH.T, MATRIX))
    assert boxes.read() == BOXES.tobytes()  # The context is still current here.
    assert pyramid.visible(boxes).tolist() == [False, True, False, True, False]


def test_threads_that_call_at_once_wait_for_each_other(context):
    def cull(turn):
        with built(context, DEPTH.T if turn % 2 else DEPTH) as pyramid:
            return pyramid.visible(BOXES[:2]).tolist()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(cull, range(16))) == [[True, False], [False, True]] * 8


def test_a_headless_context_outlives_the_thread_that_opened_it():
    context = on_another_thread(hiz.Context.headless)
    assert built(context).visible(context.gl.buffer(BOXES)).tolist() == VISIBLE
    on_another_thread(context.close)
    assert context.closed


def test_closing_another_threads_context_leaves_this_threads_current():
    def close_and_cull():
        with hiz.Context.headless(), hiz.Context() as guest:
            first.close()
            return built(guest).visible(BOXES).tolist()

    first = hiz.Context.headless()
    assert on_another_thread(close_and_cull) == VISIBLE


def test_what_needs_the_thread_of_a_headless_context_says_so(context, gl, pyramid):
    renderbuffer = gl.depth_renderbuffer((64, 64))
    for action in context.self_test, lambda: context.gl, lambda: built(context, renderbuffer):
        with pytest.raises(hiz.Error, match="the thread that holds it"):
            on_another_thread(action)
    assert pyramid.visible(BOXES).tolist() == VISIBLE


FORK = """
import ctypes, gc, os, signal, sys, warnings
import hiz, moderngl
from support import *

warnings.simplefilter("ignore", DeprecationWarning)
def cull(context):
    global pyramid
    pyramid = context.create_pyramid(64, 64, **STANDARD)
    pyramid.rebuild(DEPTH, MATRIX)
    print(pyramid.visible(BOXES).tolist() == VISIBLE, flush=True)

{before}
if os.fork() == 0:
    signal.alarm(120)  # A child that hangs must not outlive the test.
    try:
        {child}
    except hiz.Error as error:
        print("spawn" in str(error))
    # Python shuts down in full, and then _exit skips NVIDIA's exit handlers, which would hang.
    libc = ctypes.CDLL(None)
    libc.on_exit(libc._exit, None)
    sys.exit()
assert os.wait()[1] == 0
{after}
"""
OPEN = "context = hiz.Context.headless(); cull(context)"


@forks
@pytest.mark.parametrize(
    "child",
    [
        "pyramid.visible(BOXES)",
        "pyramid.rebuild(DEPTH, MATRIX)",
        "context.gl",
        "hiz.Context()",
        "hiz.Context.headless()",
        "pyramid.close(); context.close(); print(context.closed)",
        "del pyramid, context; gc.collect(); print(True)",
    ],
)
def test_a_forked_child_is_told_to_spawn_and_can_end(child):
    script = FORK.format(before=OPEN, child=child, after="cull(context)")
    assert run_python("-c", script) == "True\n" * 3


@forks
def test_a_child_of_a_host_that_had_not_called_libhiz():
    before = "gl = hiz._native.system.open_context(moderngl.create_context, None)"
    script = FORK.format(before=before, child="hiz.Context()", after="cull(hiz.Context())")
    assert run_python("-c", script) == "True\n" * 2


@forks
def test_a_child_forked_before_any_use_of_gl_can_cull():
    assert run_python("-c", FORK.format(before="", child=OPEN, after=OPEN)) == "True\n" * 2
