#!/bin/sh
# hiz.hpp has a counterpart for each function, constant and field of hiz.h.
# shellcheck disable=SC2013 # each line that a loop reads is one word
set -eu
here=$(dirname "$0")
include=${1:-$here/../../../include}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

without_comments() {
    sed -e 's|/\* none yet \*/|UNUSED|' -e 's|/\*.*\*/||' -e '\|^ */\*|,\|\*/|d' "$include/$1"
}
without_comments hiz.h >"$scratch/c"
without_comments hiz.hpp >"$scratch/cxx"

status=0
require() {
    grep -Eq "$2" "$scratch/cxx" || { echo "hiz.hpp lacks $1" && status=1; }
}

# C++ needs no HIZ_DESC, and the parts of the version are macros so that #if can test them.
for constant in $(grep -Eo 'HIZ_[A-Z0-9_]+' "$scratch/c" | sort -u |
    grep -Evx 'HIZ_(H|DESC|MAKE_VERSION|VERSION_(MAJOR|MINOR|PATCH))'); do
    require "$constant" "(= |word\\()$constant\\b"
done
for function in $(grep -Eo 'hiz_[a-z0-9_]+\(' "$scratch/c" | tr -d '('); do
    require "$function" "(&Library::|library\\.)${function#hiz_}\\b"
done

awk -f "$here/complete.awk" "$scratch/c" >"$scratch/fields"
${CXX:-c++} -std=c++17 -I"$include" -DFIELDS="\"$scratch/fields\"" "$here/complete.cpp" \
    -o "$scratch/complete"
"$scratch/complete"
exit $status
