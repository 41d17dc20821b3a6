#!/bin/sh
# Checks on few particles that hiz-particles is correct, culls enough, and refuses bad options.
set -eu
program=$PWD/hiz-particles
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$program" --count 20000 >output || { cat output; exit 1; }
cat output
[ -s hiz-particles.png ]
tail -n 1 output | awk '/^hidden 16x16 sprites culled: / && $NF + 0 >= 95 { met = 1 } END { exit !met }'

for count in 0 -5 many 1e6 8000001 ''; do
    if "$program" --count "$count" 2>error || ! grep -q 'not a number from 1 to' error; then
        echo "--count '$count' was not refused"
        exit 1
    fi
done
