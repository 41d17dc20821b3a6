#!/bin/sh
# Checks the demo's results, and that the demo notices wrong ones.
faulty=$PWD/examples/demo/faulty
# shellcheck source=examples/demo/checks/common.sh
. "$(dirname "$0")/common.sh"
some='[1-9][0-9]*'

# Columns: kept, hidden, outside, wrongly hidden, rasterised, ratio.
expect 0 '^ +1 +2 +2 +1 +0 +2 +1\.000 ' wall --cameras wall.cameras
grep -Eq '^ +2 +3 +1 +1 +0 +3 +1\.000 ' log || fail "the second view is wrong"
grep -Eq '^total +5 +3 +2 +0 +5 +1\.000 ' log || fail "the total is wrong"
[ "$(head -c 4 hiz-demo.png | tail -c 3)" = PNG ] || fail "no picture"

expect 0 '^total +5 +3 +2 +0 ' wall --cameras wall.cameras --kind nbuffer --precision fast \
    --view 2 --output second.png
[ -s second.png ] || fail "no picture at --output"

city() {
    "$demo" --city plain --size 160x90 "$@"
}
expect 0 "^total +$some +$some +$some +0 " city
tight=$(awk '$1 == "total" { print $2 }' log)
expect 0 "^total +$some +$some +$some +0 " city --precision coarse
[ "$(awk '$1 == "total" { print $2 }' log)" -gt "$tight" ] || fail "coarse keeps no more than tight"
expect 0 "^total +$some +$some +$some +0 " city --precision exact
[ "$(awk '$1 == "total" { print $2 }' log)" -lt "$tight" ] || fail "exact keeps no less than tight"

expect 0 '^city: 5000 objects' "$demo" --boxes 5000 --size 161x91

check_walk() {
    expect 0 '^12 frames: 0 differ from drawing everything, 0 objects drawn twice' "$@" \
        --size 160x90 --walk 12
    awk '$1 == "everything" { all = $3 } $1 == "culled" { left = $3 }
        END { exit !(left > 0 && 2 * left < all) }' log || fail "the walk culls too little"
}
check_walk "$demo"
check_walk "$demo" --precision exact
check_walk env MESA_EXTENSION_OVERRIDE=-GL_ARB_indirect_parameters "$demo" --kind nbuffer
check_walk "$demo" --city plain --draw cpu
grep -Eq "^cpu: $some draw calls" log || fail "no count of draw calls"

expect 1 '^total +2 +[0-9]+ +[0-9]+ +3 ' \
    env INJECT_FAULT=drop-small "$faulty" wall.obj --cameras wall.cameras --size 160x90
expect 1 "^4 frames: $some differ" \
    env INJECT_FAULT=drop-small "$faulty" wall.obj --cameras wall.cameras --size 160x90 --walk 4
expect 1 " 0 differ .* $some objects drawn twice" \
    env INJECT_FAULT=repeat "$faulty" wall.obj --cameras wall.cameras --size 160x90 --walk 4
expect 1 "^4 frames: $some differ" env INJECT_FAULT=lose-last-index "$faulty" wall.obj \
    --cameras wall.cameras --size 160x90 --walk 4 --draw cpu
