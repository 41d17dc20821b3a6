#!/bin/sh
# Fails if a folder of lib/ or shaders/ includes one above it, or if GL shows outside its back end.
set -eu
cd "$(dirname "$0")/.."

# From the top down, as in docs/architecture.md.
layers='vulkan diagnostics shadow query output visibility pyramid core gpu base'

status=0 above=none
for layer in $layers; do
    if grep -rnsE "#include \"(lib|shaders)/($above)/" "lib/$layer" "shaders/$layer" | grep .; then
        echo "$layer may include only the layers below it." >&2
        status=1
    fi
    above="$above|$layer"
done

# Comments and messages may speak of GL, so the preprocessor and sed take them out first.
for file in lib/*/*.[ch]; do
    if cc -fpreprocessed -dD -E -P -w "$file" | sed '/#include/!s/"\([^"\\]\|\\.\)*"//g' |
        grep -E '\bGL[a-z_]|\bgl[A-Z]|glad|hiz_gl[^s]|gl/gl\.h'; then
        echo "$file names GL, which only lib/gpu/gl/ may do." >&2
        status=1
    fi
done
exit $status
