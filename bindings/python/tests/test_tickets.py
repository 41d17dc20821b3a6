"""Results on the CPU: in the same frame, and late."""

import logging
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import hiz
from support import BOXES, DEPTH, MATRIX, STANDARD, VISIBLE, box, read


def test_visible_indices_follow_a_list_that_changes(pyramid):
    generator = np.random.default_rng(1)
    for count in (5, 0, 700, 1, 64):
        picks = generator.integers(len(BOXES), size=count)
        indices = pyramid.visible_indices(BOXES[picks])
        assert indices.dtype == np.uint32
        assert indices.tolist() == np.flatnonzero(np.take(VISIBLE, picks)).tolist()


def test_a_ticket_is_the_callers_to_keep(pyramid, gl):
    mask = gl.buffer(reserve=4)
    pyramid.start(BOXES, hiz.Outputs(result_format=hiz.Result.REASON, tag=7, mask=mask))
    ticket = pyramid.finish()
    for _ in range(3):
        assert pyramid.visible(BOXES[::-1]).tolist() == VISIBLE[::-1]
    assert (ticket.tag, ticket.results.tolist()) == (7, [1, 2, 2, 1, 3])
    assert ticket.indices.tolist() == [0, 3]
    assert read(mask) == [0b01001]


def test_only_the_last_start_that_was_accepted_is_finished(pyramid):
    pyramid.start(BOXES[:2])
    pyramid.start(BOXES)
    with pytest.raises(hiz.Error, match="padding"):
        pyramid.start(BOXES[:1], padding=-1)
    assert pyramid.finish().results.tolist() == VISIBLE
    with pytest.raises(hiz.Error, match="no ticket") as raised:
        pyramid.finish()
    assert raised.value.status is hiz.Status.EMPTY


def test_threads_that_share_a_pyramid_get_their_own_results(pyramid):
    def is_right(shift):
        expected = np.tile(np.roll(VISIBLE, shift), 400)
        boxes = np.tile(np.roll(BOXES, shift, axis=0), (400, 1, 1))
        return np.array_equal(pyramid.visible(boxes), expected)

    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(is_right, range(40)))


def test_a_warm_up_without_outputs_compiles_for_visible(caplog):
    with hiz.Context.headless() as context, caplog.at_level(logging.DEBUG, "hiz"):
        pyramid = context.create_pyramid(64, 64, **STANDARD)
        pyramid.rebuild(DEPTH, MATRIX)
        caplog.clear()
        pyramid.warm_up_query(BOXES)
        assert caplog.messages
        caplog.clear()
        assert pyramid.visible(BOXES).tolist() == VISIBLE
        assert not caplog.messages


def test_dropped_tickets_are_never_collected(context, pyramid):
    with context.create_readback() as readback:
        pyramid.query(BOXES[:2], hiz.Outputs(readback=readback, tag=1))
        readback.drop()
        assert readback.poll() is None
        pyramid.query(BOXES, hiz.Outputs(readback=readback, tag=2))
        ticket = readback.wait()
        assert (ticket.tag, ticket.indices.tolist()) == (2, [0, 3])
        assert readback.poll() is None


def test_late_results_keep_what_a_later_camera_may_see(pyramid):
    # These are behind the wall: in its middle, across the view's edge, and off screen.
    boxes = [box(20, 30), box(-2, 30), box(90, 30)]
    assert pyramid.visible(boxes).tolist() == [False, False, False]
    assert pyramid.visible(boxes, late=True).tolist() == [False, True, True]
    assert not pyramid.visible(boxes, late=True, camera_travel=0.01)[0]
    assert pyramid.visible(boxes, late=True, camera_travel=40)[0]
    with pytest.raises(hiz.Error, match="camera_travel"):
        pyramid.visible(boxes, camera_travel=1)
