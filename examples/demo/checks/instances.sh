#!/bin/sh
# Checks the frames by instances, clusters and levels of detail, and that the demo notices wrong
# ones.
faulty=$PWD/examples/demo/faulty
# shellcheck source=examples/demo/checks/common.sh
. "$(dirname "$0")/common.sh"
some='[1-9][0-9]*'

# A wavy sheet of 20x20 squares, which has several clusters and levels. Its instances are a wall,
# one that the wall half hides, one that it hides, and mirrored, turned and sheared ones beside it.
collada "$(awk 'BEGIN { for (y = 0; y <= 20; y++) for (x = 0; x <= 20; x++)
        print x / 10 - 1, y / 10 - 1, 0.1 * sin(x / 3) * cos(y / 4) }')" \
    "$(awk 'BEGIN { for (i = 0; i < 420; i++) if (i % 21 < 20)
        print i, i + 1, i + 22, i, i + 22, i + 21 }')" >sheets.dae <<END
6 0 0 0  0 6 0 0  0 0 6 0
6 0 0 9  0 6 0 0  0 0 6 -8
1 0 0 0  0 1 0 0  0 0 1 -5
-2 0 0 -9  0 2 0 3  0 0 2 2
0.6 -0.8 0 -9  0.8 0.6 0 -3  0 0 1 -9
2 1 0 -30  0 3 0 0  1 0 2 -40
END

# walk PROGRAM OPTION...
walk() {
    program=$1
    shift
    "$program" sheets.dae --cameras wall.cameras --size 160x90 --walk 8 "$@"
}
triangles() {
    awk -v row="$1" '$1 == row { print $3 }' log
}
passes() {
    expect 0 '^8 frames: 0 differ from drawing everything, 0 objects drawn twice' walk "$demo" "$@"
    grep -q ': 0 at two levels, 0 at a wrong level, 0 bad entries, 0 dropped$' log ||
        fail "the batches were not checked"
}

passes --draw instances
everything=$(triangles everything) by_instances=$(triangles culled)
[ "$by_instances" -lt "$everything" ] || fail "no instance was culled"
passes --draw clusters
[ "$(triangles culled)" -lt "$by_instances" ] || fail "no cluster was culled"
for mode in instances clusters; do
    passes --draw $mode --detail 0.5
    [ "$(triangles everything)" -lt "$everything" ] || fail "no coarser level was drawn"
    grep -q '^ties at the threshold' log || fail "the ties were not counted"
done
(
    export MESA_EXTENSION_OVERRIDE=-GL_ARB_indirect_parameters
    passes --draw clusters --detail 0.5
)

# fails FAULT PATTERN COMMAND...
fails() (
    export INJECT_FAULT="$1"
    shift
    expect 1 "$@"
)
for mode in instances clusters; do
    fails drop-small "^8 frames: $some differ" walk "$faulty" --draw $mode
    fails repeat " 0 differ .* $some objects drawn twice" walk "$faulty" --draw $mode
    fails overflow " $some dropped" walk "$faulty" --draw $mode
    fails coarsen " $some at a wrong level" walk "$faulty" --draw $mode --detail 0.5
    fails repeat-coarser " $some at two levels" walk "$faulty" --draw $mode --detail 0.5
    # The last mesh is never in view, so the report alone shows this fault.
    fails lose-last-mesh " $some bad entries" \
        "$faulty" wall.obj --cameras wall.cameras --size 160x90 --walk 2 --draw $mode
done

fails repeat "^the frame by clusters is wrong: 0 with other depth, $some drawn twice" \
    "$faulty" sheets.dae --cameras wall.cameras --size 160x90 --draw clusters

# This view takes in only a corner of the detailed city, which keeps the run short.
echo '40 1.7 56  20 4 36' >corner.cameras
expect 0 "^instances in the frustum +$some +$some " "$demo" --cameras corner.cameras --size 160x90
awk '/^instances in the frustum/ { all = $6 } /^culled by/ && $5 < all { rows++ }
    END { exit rows != 3 }' log || fail "the city's whole frame lacks a row, or culls nothing"

# Only the wall lies past this near plane in the first view, and it hides the two squares behind it.
expect 0 '^ +1 +1 +2 +2 +0 ' wall --cameras wall.cameras --near 17
