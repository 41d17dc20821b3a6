#!/bin/sh
# Checks at a small size that hiz-shadows is correct, saves work, notices a wrong litmap, and
# refuses bad input.
set -eu
build=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect STATUS COMMAND...
expect() {
    wanted=$1 status=0
    shift
    "$@" >log 2>&1 || status=$?
    cat log
    [ "$status" = "$wanted" ] || { echo "FAILED: $* ended with $status, not $wanted"; exit 1; }
}

expect 0 "$build/hiz-shadows" --frames 4 --height 90
[ -s hiz-shadows.png ]
tail -n 1 log | awk '/^shadow-volume fragments saved/ && $NF + 0 > 70 { met = 1 } END { exit !met }'

# The injected fault must show in both tables.
expect 1 "$build/examples/shadows/faulty" --frames 1 --height 90
[ "$(grep -c '^all .* [1-9][0-9]*$' log)" = 2 ]

# This scene has a roof over a floor, and a slab under the floor that can shadow nothing.
for triangle in 'floor 0 20' 'roof 2 2' 'cellar -30 2'; do
    echo "$triangle" | awk '{ printf "o %s\nv -%d %d -%d\nv -%d %d %d\nv %d %d 0\nf -3 -2 -1\n",
                           $1, $3, $2, $3, $3, $2, $3, $3, $2 }'
done >yard.obj
echo '0 8 12 0 0 0' >yard.cameras
expect 0 "$build/hiz-shadows" yard.obj --cameras yard.cameras --height 90
tail -n 1 log | awk '/^shadow-map casters saved/ && $NF + 0 > 0 { met = 1 } END { exit !met }'

expect 1 "$build/hiz-shadows" missing.obj
for options in '--frames 0' '--frames many' '--height 4321' '--unknown' 'one.obj two.obj'; do
    # shellcheck disable=SC2086
    expect 2 "$build/hiz-shadows" $options
done
