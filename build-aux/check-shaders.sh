#!/bin/sh
# Runs glslangValidator over the kernels' variants and hiz.glsl, for desktop GL and OpenGL ES.
set -eu
# shellcheck source=build-aux/variants.sh
. "$(dirname "$0")/variants.sh"

# validate NAME STAGE TEXT, followed by the arguments of print_preamble
validate() {
    name=$1 stage=$2 text=$3
    shift 3
    { print_preamble "$@" && printf '%s\n' "$text"; } | glslangValidator --stdin -S "$stage" ||
        { echo "in $name, $1" >&2; exit 1; }
}

# ES is the stricter language, so it gets the paths both with and without subgroups.
check_variant() {
    body=$("$top/build-aux/expand-shader.sh" "shaders/$1.comp")
    validate "$1 ($4)" comp "$body" '430 core' "$3" 1 0
    validate "$1 ($4)" comp "$body" '320 es' "$3" 1 1
    validate "$1 ($4)" comp "$body" "$2 es" "$3" 0 0
}

if grep -nE --exclude=constants.glsl 'findLSB|findMSB|bitCount' "$top"/shaders/*/*; then
    echo 'On OpenGL ES these have low precision: use the forms in constants.glsl.' >&2
    exit 1
fi

for_each_variant check_variant

host_shader="#define HIZ_TEXTURE_UNIT 3
#define HIZ_UNIFORM_BINDING 2
$("$top/build-aux/expand-shader.sh" shaders/visibility/hiz.glsl)
void main() { hiz_box_visible(vec3(0), vec3(1)); }"
for version in '430 core' '320 es' '310 es'; do
    validate hiz.glsl vert "$host_shader" "$version" 0 0 0
    validate hiz.glsl frag "$host_shader" "$version" 0 0 0
done
