#!/bin/sh
# The README's frame in C++ is no longer than the one in Python. The stage `manual` runs both.
set -eu
here=$(dirname "$0")

frame() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$here/../../../README.md" | grep -v '^```'
}

frame cpp | grep -q 'pyramid.visible'
for unit in --lines --chars; do
    echo "$unit: $(frame cpp | wc $unit) in C++, $(frame python | wc $unit) in Python"
    [ "$(frame cpp | wc $unit)" -le "$(frame python | wc $unit)" ]
done
