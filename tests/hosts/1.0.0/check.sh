#!/bin/sh
# A host that was built with the headers of 1.0.0 culls with the library in the given folder, both
# linked and loaded.
# shellcheck disable=SC2046 # flags are split into words
set -eu
[ $# = 1 ] || { echo "usage: $0 FOLDER" >&2; exit 2; }
here=$(dirname "$0")
root=$here/../../..
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

compile() {
    cc -I"$root" "$here/host.c" "$root/tools/headless.c" $(pkg-config --cflags --libs epoxy) "$@"
}

compile -o "$scratch/linked" -L"$1" -lhiz
compile -o "$scratch/loading" -DDLOPEN -ldl

# A program that was linked to 1.0.0 asks for every function under this version, and for no other.
versions=$(nm -D --undefined-only "$scratch/linked" | sed -n 's/.* hiz_[^@]*@*//p' | sort -u)
if [ "$versions" != HIZ_1.0 ]; then
    echo "The functions of 1.0.0 must stay under HIZ_1.0 in lib/hiz.map. They are under: $versions" >&2
    exit 1
fi

LD_LIBRARY_PATH=$1 "$scratch/linked"
LD_LIBRARY_PATH=$1 "$scratch/loading"
