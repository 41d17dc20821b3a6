#!/bin/sh
# Each public header compiles alone, without a warning, as C and as C++.
set -eux
for header in hiz.h hiz_loader.h; do
    for compiler in "$CC -x c -std=c99" "$CC -x c -std=c11" "$CXX -x c++ -std=c++11" \
        "$CXX -x c++ -std=c++20"; do
        echo "#include <$header>" | $compiler -I"${srcdir:?}/include" -fsyntax-only \
            -pedantic -Wall -Wextra -Wshadow -Wconversion -Wundef -Werror -
    done
done
echo '#include <hiz.hpp>' | $CXX -x c++ -std=c++17 -I"$srcdir/include" -fsyntax-only \
    -fno-exceptions -pedantic -Wall -Wextra -Wshadow -Wconversion -Wundef -Werror -

# Implicit padding would be bytes that a later version could not trust to be zero.
echo '#include <hiz.h>' | $CC -x c -I"$srcdir/include" -S -o /dev/null -Wpadded -Werror -
