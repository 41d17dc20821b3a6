import pytest

import hiz
from instanced_scene import WORLD_TO_CLIP
from support import DEPTH, MATRIX, STANDARD


@pytest.fixture(scope="session")
def shared_context():
    with hiz.Context.headless() as context:
        yield context


@pytest.fixture
def context(shared_context):
    assert shared_context.gl.error == "GL_NO_ERROR"
    yield shared_context
    assert shared_context.gl.error == "GL_NO_ERROR"


@pytest.fixture
def gl(context):
    return context.gl


@pytest.fixture
def blank(context):
    with context.create_pyramid(64, 64, **STANDARD) as pyramid:
        yield pyramid


@pytest.fixture
def pyramid(blank):
    blank.rebuild(DEPTH, MATRIX)
    return blank


@pytest.fixture
def wall(blank):
    blank.rebuild(DEPTH, WORLD_TO_CLIP)
    return blank
