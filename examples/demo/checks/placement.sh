#!/bin/sh
# Checks that instances follow their transforms, and that moving a scene does not change its
# culling.
# shellcheck source=examples/demo/checks/common.sh
. "$(dirname "$0")/common.sh"

# The squares of wall.obj, as instances: scaled, moved, mirrored and turned.
collada '-1 -1 0  1 -1 0  1 1 0  -1 1 0' '0 1 2  0 2 3' >wall.dae <<END
8 0 0 0  0 8 0 0  0 0 8 0
1 0 0 0  0 1 0 0  0 0 1 5
-1 0 0 -2  0 1 0 0  0 0 1 -5
0.6 -0.8 0 2  0.8 0.6 0 0  0 0 1 -5
1 0 0 200  0 1 0 0  0 0 1 0
END
expect 0 '^ +1 +2 +2 +1 +0 +2 ' "$demo" wall.dae --cameras wall.cameras --size 160x90
grep -Eq '^ +2 +3 +1 +1 +0 +3 ' log || fail "the second view is wrong"
expect 0 '^8 frames: 0 differ' "$demo" wall.dae --cameras wall.cameras --size 160x90 --walk 8

# move X Z: writes the moved scene and cameras to far.obj and far.cameras. At 447,000, floats hold
# the vertices exactly, but would round the eye, which is 0.01 before the wall, into the wall.
move() {
    awk -v x="$1" -v z="$2" '$1 == "v" { $2 += x; $4 += z } 1' wall.obj >far.obj
    echo '0 0 0.01 9 0 -2' | cat wall.cameras - | awk -v x="$1" -v z="$2" \
        '{ printf "%.2f %s %.2f %.2f %s %.2f\n", $1 + x, $2, $3 + z, $4 + x, $5, $6 + z }' \
        >far.cameras
}
counts() {
    expect 0 '^total +[1-9][0-9]* +[1-9]' "$demo" "$1" --cameras far.cameras --size 160x90 >&2
    awk '/^ *[0-9]+ / { print $1, $2, $3, $4, $5, $6 }' log
}
move 0 0
counts far.obj >at-origin
for place in '85000 447000' '-500000 5800000'; do
    # shellcheck disable=SC2086
    move $place
    counts far.obj >moved
    diff at-origin moved || fail "the counts change at $place"
done

# Now reach the same place by transforms alone, and then from a Z-up mesh whose vertices are far
# out.
move 85000 447000
awk '$1 == "v" && ++n % 4 == 1 { x = $2; half = -$3; print half, x + half, $4 }' far.obj >squares
awk '{ print $1, 0, 0, $2, 0, $1, 0, 0, 0, 0, 1, $3 }' squares |
    collada '-1 -1 0  1 -1 0  1 1 0  -1 1 0' '0 1 2  0 2 3' >placed.dae
awk '{ print $1, 0, 0, $2 - 85000 * $1, 0, 0, $1, 0, 0, -1, 0, $3 - 447000 }' squares |
    collada '84999 -447000 -1  85001 -447000 -1  85001 -447000 1  84999 -447000 1' \
        '0 1 2  0 2 3' >turned.dae
for scene in placed.dae turned.dae; do
    counts $scene >moved
    diff at-origin moved || fail "the counts change in $scene"
done
