#!/bin/sh
# Runs glslangValidator over the kernels' variants and hiz.glsl, for desktop GL and OpenGL ES.
set -eu
top=$(dirname "$0")/..

# check FILE STAGE VARIANT [TRAILER]
check() {
    for dialect in '430 core:256:8' '320 es:256:8' '310 es:128:4'; do
        version=${dialect%%:*} limits=${dialect#*:}
        # What needs an extension on ES 3.1 is covered by ES 3.2.
        if [ "$version" = '310 es' ] && [ -n "$beyond_es31" ]; then continue; fi
        {
            echo "#version $version"
            if [ -n "$beyond_es31" ]; then echo '#extension GL_KHR_shader_subgroup_shuffle : enable'; fi
            echo "#define HAS_SUBGROUPS ${beyond_es31:-0}"
            echo "#define INLINES_UNIFORMS ${beyond_es31:-0}"
            echo "#define VARIANT $3"
            echo "#define WORKGROUP_SIZE ${limits%:*}"
            echo "#define IMAGE_COUNT ${limits#*:}"
            echo "#define STORAGE_BLOCKS ${limits#*:}"
            if [ -n "${4-}" ]; then printf '#define HIZ_TEXTURE_UNIT 3\n#define HIZ_UNIFORM_BINDING 2\n'; fi
            "$top/build-aux/expand-shader.sh" "shaders/$1"
            echo "${4-}"
        } | glslangValidator --stdin -S "$2" || { echo "in $1, variant $3, $version" >&2; exit 1; }
    done
}

if grep -nE --exclude=constants.glsl 'findLSB|findMSB|bitCount' "$top"/shaders/*/*; then
    echo 'On OpenGL ES these have low precision: use the forms in constants.glsl.' >&2
    exit 1
fi

beyond_es31=
for kernel in "$top"/shaders/*/*.comp; do
    case $kernel in
    */bvh_*) ;; # these have no variant 0
    *) check "${kernel##*/shaders/}" comp 0 ;;
    esac
done
for variant in 16 33 36 52 57 177; do check query/query.comp comp $variant; done
for variant in 2 3 10; do check query/bvh_branches.comp comp $variant; done
for variant in 18 35 42; do check query/bvh_leaves.comp comp $variant; done
for variant in 1 2 3 4 8; do check query/tight.comp comp $variant; done
for variant in 1 2 4 8 32; do check pyramid/rebuild.comp comp $variant; done
for variant in 1 2 4 8; do check pyramid/nbuffer_base.comp comp $variant; done
for variant in 1 2 3; do check pyramid/nbuffer.comp comp $variant; done
for variant in 1 4; do check shadow/casters.comp comp $variant; done
for variant in 1 2 4; do check shadow/receivers.comp comp $variant; done
for stage in vert frag; do check visibility/hiz.glsl $stage 0 'void main() { hiz_box_visible(vec3(0), vec3(1)); }'; done
beyond_es31=1
for variant in 3 5 16 24; do check pyramid/rebuild.comp comp $variant; done
check query/query.comp comp 36
check output/compact.comp comp 64
check query/append.comp comp 100
