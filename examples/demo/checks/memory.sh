#!/bin/sh
# Checks that instances share their mesh's memory, and that the demo reports running out of memory.
case ${CFLAGS-} in
*-fsanitize=address*) exit 77 ;; # ASan reserves terabytes, so no cap can apply.
esac
faulty=$PWD/examples/demo/faulty
# shellcheck source=examples/demo/checks/common.sh
. "$(dirname "$0")/common.sh"

# Loads a scene in 200 MB. The view does not exist, which ends the run before a driver is loaded.
load_capped() (
    # shellcheck disable=SC3045 # Every sh in use has this option.
    ulimit -v 200000
    exec "$demo" "$@" --view 99
)

# 20 million triangles, whose indices alone would fill 240 MB.
seq 2000 | sed 's/.*/1 0 0 &  0 1 0 0  0 0 1 0/' |
    collada '0 0 0  1 0 0  0 1 0' "$(yes '0 1 2' | head -n 10000)" >forest.dae
expect 2 'the last view is 4' load_capped forest.dae

expect 1 '^out of memory' load_capped --boxes 30000000
{ printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\n' && yes 'f 1 2 3' | head -n 3000000; } >huge.obj
expect 1 'out of memory' load_capped huge.obj

expect 1 '^out of memory' env INJECT_FAULT=exhaust "$faulty" wall.obj --size 160x90
expect 134 '^wall.obj: 5 objects' env INJECT_FAULT=abort "$faulty" wall.obj --size 160x90
