# shellcheck shell=sh
# Functions for the scripts that compile the variants in variants.txt.
top=$(cd "$(dirname "$0")/.." && pwd)
variants=$top/build-aux/variants.txt

# Prints the value of an expression in the macros of a kernel's folder and of variants.txt.
evaluate_bits() {
    expression=$(
        printf '%s\n' "$2" |
            ${CC:-cc} -E -P -I"$top" -imacros shaders/core/constants.glsl \
                -imacros "shaders/${1%/*}/parameters.h" -imacros shaders/query/instancing.h \
                -imacros "$variants" - |
            tr -d '\n' | sed 's/\([0-9]\)[uU]/\1/g'
    )
    # The shell would take an unknown name as 0.
    if echo "$expression" | grep -qE '^ *$|\b[A-Za-z_]'; then
        echo "variants.txt: $1 has an unknown name in $2" >&2
        exit 1
    fi
    # shellcheck disable=SC2004 # the variable holds an expression
    echo $(($expression))
}

# Calls the given function with KERNEL ESSL NUMBER BITS for each variant.
for_each_variant() {
    for path in "$top"/shaders/*/*.comp; do
        kernel=${path##*/shaders/}
        grep -q "^${kernel%.comp} " "$variants" ||
            { echo "variants.txt lacks $kernel" >&2; exit 1; }
    done
    grep '^[a-z]' "$variants" | while read -r kernel essl bits; do
        number=$(evaluate_bits "$kernel" "$bits")
        "$1" "$kernel" "$essl" "$number" "$bits"
    done
}

# print_preamble VERSION VARIANT HAS_SUBGROUPS INLINES_UNIFORMS
# Prints what lib/gpu/gl/programs.c puts before a kernel. ES 3.1 gets the least limits it allows.
print_preamble() {
    threads=256 bindings=8
    if [ "$1" = '310 es' ]; then threads=128 bindings=4; fi
    echo "#version $1"
    if [ "$3" = 1 ]; then
        printf '#extension GL_KHR_shader_subgroup_%s : require\n' basic shuffle
    fi
    printf '#define %s %s\n' VARIANT "$2" WORKGROUP_SIZE $threads IMAGE_COUNT $bindings \
        STORAGE_BLOCKS $bindings HAS_SUBGROUPS "$3" INLINES_UNIFORMS "$4"
}
