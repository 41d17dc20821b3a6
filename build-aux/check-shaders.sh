#!/bin/sh
# Runs glslangValidator over the kernels' variants and hiz.glsl, for desktop GL and OpenGL ES, and
# spirv-val over a build's modules, both as they are and specialised for those variants.
set -eu
[ $# = 1 ] || { echo "usage: $0 BUILD" >&2; exit 2; }
build=$1
# shellcheck source=build-aux/variants.sh
. "$(dirname "$0")/variants.sh"

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# validate NAME STAGE TEXT, followed by the arguments of print_preamble
validate() {
    name=$1 stage=$2 text=$3
    shift 3
    { print_preamble "$@" && printf '%s\n' "$text"; } | glslangValidator --stdin -S "$stage" ||
        { echo "in $name, $1" >&2; exit 1; }
}

validate_spirv() {
    spirv-val --target-env vulkan1.1 "$1" || { echo "in $2" >&2; exit 1; }
}

# check_specialized KERNEL VARIANT BITS. The highest bits of a mask stand for the device's limits.
check_specialized() {
    found=false
    for module in "$build/shaders/$1.spirv"/*.spv; do
        key=$(basename "$module" .spv)
        [ $((($2 ^ ${key#*-}) & ${key%-*} & ((1 << 29) - 1))) = 0 ] || continue
        found=true
        spirv-opt --set-spec-const-default-value "0:$2 1:256" --freeze-spec-const \
            --fold-spec-const-op-composite "$module" -o "$scratch/specialized.spv"
        validate_spirv "$scratch/specialized.spv" "$module, specialised for $3"
    done
    $found || { echo "modules.txt has no module for $1 ($3)" >&2; exit 1; }
}

# ES is the stricter language, so it gets the paths both with and without subgroups.
check_variant() {
    body=$("$top/build-aux/expand-shader.sh" "shaders/$1.comp")
    validate "$1 ($4)" comp "$body" '430 core' "$3" 1 0
    validate "$1 ($4)" comp "$body" '320 es' "$3" 1 1
    validate "$1 ($4)" comp "$body" "$2 es" "$3" 0 0
    check_specialized "$1" "$3" "$4"
}

if grep -nE --exclude=constants.glsl 'findLSB|findMSB|bitCount' "$top"/shaders/*/*; then
    echo 'On OpenGL ES these have low precision: use the forms in constants.glsl.' >&2
    exit 1
fi

for module in "$build"/shaders/*/*.spirv/*.spv; do
    validate_spirv "$module" "$module"
done
for_each_variant check_variant

host_shader="#define HIZ_TEXTURE_UNIT 3
#define HIZ_UNIFORM_BINDING 2
$(cat "$build/include/hiz.glsl")
void main() { hiz_box_visible(vec3(0), vec3(1)); }"
for version in '430 core' '320 es' '310 es'; do
    validate hiz.glsl vert "$host_shader" "$version" 0 0 0
    validate hiz.glsl frag "$host_shader" "$version" 0 0 0
done
for stage in vert frag; do
    printf '#version 450\n#define HIZ_DESCRIPTOR_SET 1\n%s\n' "$host_shader" |
        glslangValidator --stdin -S $stage --quiet --target-env vulkan1.1 -o "$scratch/host.spv"
    validate_spirv "$scratch/host.spv" "hiz.glsl, for Vulkan"
done
