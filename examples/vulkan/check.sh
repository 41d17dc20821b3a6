#!/bin/sh
# Checks that hiz-vulkan culls correctly, that its walk can fail, and that it refuses bad input.
vulkan=$PWD/hiz-vulkan faulty=$PWD/examples/vulkan/faulty
# shellcheck source=examples/demo/checks/common.sh
. "$(dirname "$0")/../demo/checks/common.sh"

expect 2 'give the length of the walk' "$vulkan"
expect 2 'walk takes a whole number' "$vulkan" --walk 0
expect 2 'size takes WIDTHxHEIGHT' "$vulkan" --walk 1 --size 64
expect 2 'draw takes instances or clusters' "$vulkan" --walk 1 --draw objects
expect 2 'near takes a number above 0' "$vulkan" --walk 1 --near -1
expect 2 'but the far plane' "$vulkan" wall.obj --walk 1 --near 1e9
expect 2 'is a second scene' "$vulkan" wall.obj wall.cameras --walk 1
expect 2 'help lists the options' "$vulkan" --window
expect 1 'absent.obj' "$vulkan" absent.obj --walk 1
expect 1 'absent.cameras' "$vulkan" wall.obj --cameras absent.cameras --walk 1
expect 1 'no device offers Vulkan' env VK_DRIVER_FILES=absent.json VK_ICD_FILENAMES=absent.json \
    "$vulkan" wall.obj --walk 1

# The loader passes over a layer that is not installed, but says so when it inserts one.
status=0
VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer \
    VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT \
    VK_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1 \
    "$vulkan" --size 161x91 --walk 6 >log 2>&1 || status=$?
grep -Ev '^$|(LAYER|DRIVER):' log || true
if grep -q 'no device offers Vulkan' log; then
    exit 77
fi
[ $status = 0 ] || fail "the walk ended with status $status"
! grep -Eq 'Validation (Error|Warning|Performance)' log || fail "the validation layer complained"
[ -z "${CI-}" ] || grep -q 'Insert instance layer.*KHRONOS_validation' log ||
    fail "CI needs the validation layer"

# From the front, two squares of four in the frustum can be seen, and each has two triangles.
head -n 1 wall.cameras >front.cameras
walk_with() {
    INJECT_FAULT=$1 "$faulty" wall.obj --cameras front.cameras --size 161x91 --walk 32 --draw "$2"
}
expect 0 '^culled +4 ' walk_with none clusters
expect 1 ' [1-9][0-9]* differ' walk_with drop-small instances
expect 1 ' [1-9][0-9]* dropped' walk_with overflow clusters
