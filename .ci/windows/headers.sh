#!/bin/bash
# The public headers and the library's sources compile in MSVC's dialect. There is no Windows SDK
# here, so the C and C++ libraries' headers are MinGW's.
set -euo pipefail
[ $# = 2 ] || { echo "usage: $0 SCRATCH_FOLDER FOLDER_WITH_VULKAN_HEADERS" >&2; exit 2; }
# clang-cl would take an absolute path for an option.
source=$(realpath --relative-to=. "$1")/headers vulkan=$2

# clang-cl accepts these, and MSVC does not.
if grep -E '__typeof|__attribute|__builtin|__extension' include/*; then exit 1; fi

# msvc PROCESSOR ARGUMENT...
msvc() {
    clang --driver-mode=cl --target="$1-pc-windows-msvc" /Zs /WX /Iinclude "${@:2}" \
        /imsvc "/usr/$1-w64-mingw32/include" /imsvc "$vulkan"
}

# MinGW's <stdlib.h> and C++ library need a compiler that also claims to be GCC.
for_mingw=(-Xclang -fgnuc-version=12 -D__STRICT_ANSI__)

printf '#include <%s>\n' hiz_vulkan.h hiz_loader.h >"$source.c"
printf '#include <%s>\n' hiz_vulkan.h hiz_loader.h hiz.hpp >"$source.cpp"
for pair in x86_64:_AMD64_ i686:_X86_; do
    processor=${pair%:*}
    msvc "$processor" /W4 -Wpedantic -Wno-language-extension-token "$source.c"
    library=$(echo /usr/lib/gcc/"$processor"-w64-mingw32/*-win32/include/c++)
    msvc "$processor" /W4 /std:c++17 /EHsc "${for_mingw[@]}" "-D${pair#*:}" \
        /imsvc "$library" /imsvc "$library/$processor-w64-mingw32" "$source.cpp"
done
# shellcheck disable=SC2046 # one word for each file
msvc i686 "${for_mingw[@]}" -D_X86_ /W3 /std:c11 -Wpedantic -Wno-language-extension-token \
    /I. /Ibuild /imsvc build/glad/include $(git ls-files 'lib/*.c')

# hiz_loader.h declares a few functions of <windows.h>, which may come before it or after it.
for order in "hiz_loader.h windows.h" "windows.h hiz_loader.h"; do
    for language in c c++; do
        # shellcheck disable=SC2086 # one word for each header
        printf '#include <%s>\n' $order |
            i686-w64-mingw32-gcc -x $language -Iinclude -fsyntax-only -pedantic -Wall -Wextra -Werror -
    done
done

# Implicit padding would be bytes that a later version could not trust to be zero.
echo '#include <hiz.h>' | i686-w64-mingw32-gcc -x c -Iinclude -S -o /dev/null -Wpadded -Werror -
