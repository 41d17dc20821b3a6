"""float64 matrices and transforms, 6,400 km from the world's origin."""

import numpy as np
import pytest

import hiz
from support import BOXES

NEAR, FAR, WALL = 0.1, 1000, 10
PROJECTION = np.array(
    [
        [1, 0, 0, 0],
        [0, 1, 0, 0],
        [0, 0, (NEAR + FAR) / (NEAR - FAR), 2 * NEAR * FAR / (NEAR - FAR)],
        [0, 0, -1, 0],
    ]
)
TILE = [[-0.5, -0.5, -0.01], [0.5, 0.5, 0]]


def window_depth(clip):
    return (clip[..., 2] / clip[..., 3] + 1) / 2


def translation(x, y, z):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def tiles_at(eye_z, distances, **options):
    models = np.array([translation(0, 0, eye_z - distance) for distance in distances])
    return hiz.Objects([TILE] * len(models), transforms=models, **options)


DEPTH = np.full((64, 64), window_depth(PROJECTION @ [0, 0, -WALL, 1]))
EYE_Z = 6_400_000.3
WORLD_TO_CLIP = PROJECTION @ translation(0, 0, -EYE_Z)


@pytest.mark.parametrize("rows", [4, 3])
def test_doubles_tell_centimetres_apart(blank, rows):
    blank.warm_up_rebuild(DEPTH, WORLD_TO_CLIP, doubles=True)
    blank.rebuild(DEPTH, np.asfortranarray(WORLD_TO_CLIP), doubles=True)
    models = tiles_at(EYE_Z, [WALL - 0.01, WALL + 0.4]).transforms[:, :rows]
    tiles = hiz.Objects([TILE] * 2, transforms=models, doubles=True)
    assert blank.visible(tiles).tolist() == [True, False]


def test_the_default_is_safe_for_a_host_that_uploads_float32(blank):
    distances = WALL + np.linspace(0.4, 8, 200)
    tiles = tiles_at(EYE_Z, [*distances, -500])
    world = tiles.transforms[:-1, :, 3].astype(np.float32)
    clip = (WORLD_TO_CLIP.astype(np.float32) * world[:, None, :]).sum(axis=-1)
    is_drawn = (clip[:, 2] < clip[:, 3]) & (window_depth(clip) <= DEPTH[0, 0])
    assert is_drawn.any()

    blank.rebuild(DEPTH, WORLD_TO_CLIP)
    visible = blank.visible(tiles)
    assert visible[:-1][is_drawn].all()
    assert not visible[-1]

    # Doubles would hide every one of them, so they cannot be the default.
    blank.rebuild(DEPTH, WORLD_TO_CLIP, doubles=True)
    assert not blank.visible(tiles_at(EYE_Z, distances, doubles=True)).any()


def test_doubles_may_be_indexed_and_of_any_type(blank):
    blank.rebuild(DEPTH, WORLD_TO_CLIP.tolist(), doubles=True)
    table = tiles_at(6_400_000, [5, 20]).transforms.astype(np.int64)
    tiles = hiz.Objects([TILE] * 3, transforms=table, transform_indices=[1, 0, 1], doubles=True)
    assert blank.visible(tiles).tolist() == [False, True, False]


def test_doubles_need_transforms_in_an_array(pyramid, gl):
    for transforms in (None, gl.buffer(reserve=128 * len(BOXES))):
        with pytest.raises(hiz.Error, match="doubles needs transforms"):
            pyramid.visible(hiz.Objects(BOXES, transforms=transforms, doubles=True))
