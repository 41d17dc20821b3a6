#!/bin/sh
# The README's frame in C++ is the one that windows.cpp runs, and no longer than the one in Python.
set -eu
here=$(dirname "$0")

frame() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$here/../../../README.md" | grep -v '^```'
}

frame cpp | grep -q 'pyramid.visible'
frame cpp | while read -r line; do
    grep -qF "$line" "$here/windows.cpp" || { echo "windows.cpp lacks: $line" && exit 1; }
done
for unit in --lines --chars; do
    echo "$unit: $(frame cpp | wc $unit) in C++, $(frame python | wc $unit) in Python"
    [ "$(frame cpp | wc $unit)" -le "$(frame python | wc $unit)" ]
done
