#!/bin/sh
# Prints one of the library's shaders as the driver gets it. Takes a path such as shaders/a/b.comp.
set -eu
cd "$(dirname "$0")/.."
text=$("${AWK:-awk}" -f build-aux/embed-glsl.awk -v plain=1 -v from_here=1 "$1")
printf '%s\n' "$text" | "${AWK:-awk}" -f build-aux/load-parameters.awk
