#!/bin/sh
# Compiles the kernels' variants with Mesa's driver for AMD GPUs, and prints what each one uses.
# Fails if any spills registers or uses scratch memory. Mesa's drm-shim stands in for the GPU.
set -eu
# shellcheck source=build-aux/variants.sh
. "$(dirname "$0")/variants.sh"

[ $# -ge 1 ] || { echo "usage: $0 BUILD [KERNEL-PATTERN]" >&2; exit 2; }
folder=$(cd "$1" && pwd)/radeonsi
pattern=${2-}
libraries=$folder/mesa/usr/lib/$(${CC:-cc} -print-multiarch)

prepare() {
    mkdir -p "$folder"
    [ -d "$folder/mesa" ] || "$top/build-aux/unpack-backports.sh" "$folder/mesa" \
        mesa-drm-shim mesa-libgallium libegl-mesa0 libgbm1 libdrm2 libdrm-amdgpu1 libdrm-intel1
    # shellcheck disable=SC2046 # one word for each flag
    ${CC:-cc} -o "$folder/compile-shader" "$top/build-aux/compile-shader.c" \
        $(pkg-config --cflags --libs epoxy)
}

fail() {
    printf '%s\n' "$log" "$1" >&2
    exit 1
}

# Compiles a shader's text, and leaves the driver's output in $log.
compile() {
    log=$(printf '%s\n' "$1" |
        LD_LIBRARY_PATH=$libraries LD_PRELOAD=libamdgpu_noop_drm_shim.so \
            __EGL_VENDOR_LIBRARY_FILENAMES=$folder/mesa/usr/share/glvnd/egl_vendor.d/50_mesa.json \
            MESA_LOADER_DRIVER_OVERRIDE=radeonsi MESA_SHADER_CACHE_DISABLE=true GALLIUM_THREAD=0 \
            AMDGPU_GPU_ID=${AMDGPU_GPU_ID:-navi21} AMD_DEBUG=cs,nir,stats${AMD_DEBUG:+,$AMD_DEBUG} \
            "$folder/compile-shader" 2>&1)
}

# Mesa falls back to llvmpipe if the shim fails.
print_renderer() {
    compile '#version 430
        layout(local_size_x = 1) in; void main() {}' || fail 'The driver does not start.'
    printf '%s\n' "$log" | grep '^Renderer: .*radeonsi' || fail 'The renderer is not radeonsi.'
}

statistic() {
    printf '%s\n' "$log" | sed -n "s/^Shader Stats:.* $1: \([0-9]*\) .*/\1/p" | grep . ||
        fail "The driver reported no $1."
}

print_row() {
    printf '%-20s %5s %5s %6s %7s %6s %6s %5s  %s\n' "$@"
}

measure_variant() {
    echo "$1" | grep -qE -- "$pattern" || return 0
    body=$("$top/build-aux/expand-shader.sh" "shaders/$1.comp")
    compile "$(print_preamble '430 core' "$3" 1 0 && printf '%s\n' "$body")" ||
        fail "$1 ($4) does not compile."
    vgprs=$(statistic VGPRS)
    sgprs=$(statistic SGPRS)
    spilled_vgprs=$(statistic 'Spilled VGPRs')
    spilled_sgprs=$(statistic 'Spilled SGPRs')
    scratch=$(statistic Scratch)
    # The statistics leave out the shared memory that a shader declares, so it comes from the NIR.
    shared=$(printf '%s\n' "$log" | sed -n 's/^shared_size: //p' | tail -n 1)
    code=$(statistic 'Code Size')
    waves=$(statistic 'Max Waves')
    print_row "$1" "$vgprs" "$sgprs" $((spilled_vgprs + spilled_sgprs)) "$scratch" \
        "${shared:-0}" "$code" "$waves" "$4" | tee -a "$folder/table"
}

prepare
print_renderer
print_row kernel VGPRs SGPRs spills scratch shared code waves variant
: >"$folder/table"
for_each_variant measure_variant
[ -s "$folder/table" ] || { echo "No kernel matches $pattern." >&2; exit 2; }

offenders=$(awk '$4 > 0 || $5 > 0' "$folder/table")
if [ -n "$offenders" ]; then
    printf '\nThese spill registers or use scratch memory:\n%s\n' "$offenders" >&2
    exit 1
fi
