#!/bin/sh
# The headers, the library's exports and the loader's tables name the same functions, and the
# library needs only the C library.
set -eux
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# With that macro, hiz_vulkan.h does not look for Vulkan's own header.
preprocess() {
    $CC -E -P -DVK_VERSION_1_1 -I"${srcdir:?}/include" -x c -
}

echo '#include <hiz_vulkan.h>' | preprocess | grep -o 'hiz_[a-z0-9_]*(' | tr -d '(' |
    sort >"$scratch/declared"
grep -qx hiz_query_aabbs "$scratch/declared"

nm -D --defined-only "$HIZ_LIBRARY" | awk '$2 != "A" { print $3 }' | sed 's/@@HIZ_[0-9.]*$//' |
    sort | diff "$scratch/declared" -

printf '%s\n' '#include <hiz_vulkan.h>' '#include <hiz_loader.h>' '#define X(name) hiz_##name' \
    '#define V(name) hiz_vulkan_##name' 'HIZ_FUNCTIONS(X) HIZ_VULKAN_FUNCTIONS(V)' | preprocess |
    tail -n 1 | xargs -n 1 | sort | diff "$scratch/declared" -

objdump -p "$HIZ_LIBRARY" >"$scratch/headers"
grep -q 'SONAME *libhiz\.so\.0$' "$scratch/headers"
allowed='c|m'
case $CFLAGS in *-fsanitize=*) allowed="$allowed|asan|ubsan" ;; esac
if grep NEEDED "$scratch/headers" | grep -Ev " lib($allowed)\.so"; then
    exit 1
fi
