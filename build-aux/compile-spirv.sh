#!/bin/sh
# Compiles the modules that modules.txt lists for one kernel, into FOLDER/MASK-BITS.spv.
set -eu
[ $# = 2 ] || { echo "usage: $0 shaders/LAYER/KERNEL.comp FOLDER" >&2; exit 2; }
path=$1 folder=$2
kernel=${path#shaders/}
kernel=${kernel%.comp}
top=$(cd "$(dirname "$0")/.." && pwd)

# These are the bits of a key, as in lib/gpu/vulkan/spirv_table.h.
subgroups=$((1 << 29)) four_blocks=$((1 << 30)) variant_bits=$((subgroups - 1))

# Prints the kernel's sets of bits as expressions, with a line for each of its lines.
list_sets() {
    table=$(${CC:-cc} -E -P -I"$top" -DSUBGROUPS=$subgroups -DFOUR_BLOCKS=$four_blocks \
        -imacros shaders/shadow/parameters.h -imacros shaders/query/instancing.h \
        - <"$top/build-aux/modules.txt")
    sets=$(printf '%s\n' "$table" | sed -n "s|^$kernel;||p")
    # The shell would take an unknown name as 0.
    if printf '%s\n' "$sets" | grep '[A-Za-z_]' >&2; then
        echo "modules.txt: $kernel has an unknown name" >&2
        exit 1
    fi
    printf '%s\n' "${sets:-0; 0; 0}"
}

# print_preamble MASK BITS
print_preamble() {
    echo '#version 450'
    if [ $(($2 & subgroups)) != 0 ]; then
        printf '#extension GL_KHR_shader_subgroup_%s : require\n' basic shuffle
    fi
    # A kernel that asks for the number of blocks must not compile unless its modules fix that.
    blocks='list_FOUR_BLOCKS_in_modules_txt()'
    if [ $(($1 & four_blocks)) != 0 ]; then blocks=$(($2 & four_blocks ? 4 : 8)); fi
    printf '#define %s %s\n' MODULE_VARIANT $(($2 & variant_bits)) \
        SPECIALIZED_BITS $((~$1 & variant_bits)) IMAGE_COUNT 4 STORAGE_BLOCKS "$blocks" \
        HAS_SUBGROUPS $((($2 & subgroups) != 0)) INLINES_UNIFORMS 0
}

# compile MASK BITS. The shifts lead to the bindings of lib/gpu/vulkan/spirv.h.
compile() {
    module=$folder/$1-$2
    { print_preamble "$@" && printf '%s\n' "$text"; } >"$module.comp"
    ${GLSLANG:-glslangValidator} --quiet --target-env vulkan1.1 -g0 --shift-UBO-binding 9 \
        --shift-texture-binding 11 --shift-image-binding 13 -o "$module.spv" "$module.comp" >&2 || {
        echo "If that line is an #if, modules.txt must fix its bits for $kernel." >&2
        exit 1
    }
    rm "$module.comp"
}

text=$("$top/build-aux/expand-shader.sh" "$path")
# GLSL has a qualifier of its own for a size that is specialised.
text=$(printf '%s\n' "$text" | sed 's/local_size_x = WORKGROUP_SIZE/local_size_x_id = 1/')
sets=$(list_sets)
rm -rf "$folder"
mkdir -p "$folder"

# shellcheck disable=SC2004 # the variables hold expressions
printf '%s\n' "$sets" | while IFS=';' read -r either always never; do
    either=$(($either)) always=$(($always)) never=$(($never))
    combination=$either
    while :; do
        compile $((either | always | never)) $((combination | always))
        [ $combination != 0 ] || break
        combination=$(((combination - 1) & either))
    done
done
