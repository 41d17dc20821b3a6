#!/bin/sh
# embed.sh INCLUDE_FOLDER SHADER...
# Prints C source with each shader's SPIR-V, which is empty unless GLSLANG is set.
set -eu
include=$1
shift
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# print_module NAME SHADER INCLUDE_FOLDER
print_module() {
    : >"$scratch/module"
    if [ -n "${GLSLANG-}" ]; then
        $GLSLANG --quiet --target-env vulkan1.1 -g0 -I"$3" -o "$scratch/module" "$2" >&2
    fi
    echo "const spirv_module spirv_$1 = {$(wc -c <"$scratch/module"), (const uint32_t[]){"
    od -An -v -tu4 "$scratch/module" | sed 's/[0-9][0-9]*/&u,/g'
    echo '0}};'
}

echo '#include "tests/support/vulkan/passes.h"'
for shader; do
    print_module "$(basename "$shader" | tr . _)" "$shader" "$include"
done

# This is as if it had been compiled for another release.
sed 's/^#define HIZ_GLSL_VERSION \(0x.*\)/#define HIZ_GLSL_VERSION (\1 ^ 1u)/' "$include/hiz.glsl" \
    >"$scratch/hiz.glsl"
print_module stale_answers_comp "$(dirname "$0")/answers.comp" "$scratch"
