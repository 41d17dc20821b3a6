#!/bin/sh
# Prints hiz.glsl as hosts get it, with the checksum of its text as HIZ_GLSL_VERSION.
set -eu
text=$("$(dirname "$0")/expand-shader.sh" shaders/visibility/hiz.glsl)
checksum=$(printf '%s\n' "$text" | cksum)

cat <<END
// This number changes with the text below, which works only with a libhiz that has the same one.
// To get it in C, define HIZ_GLSL_VERSION_ONLY and include this file.
#define HIZ_GLSL_VERSION $(printf '0x%08xu' "${checksum%% *}")
#ifndef HIZ_GLSL_VERSION_ONLY
$text
#endif
END
