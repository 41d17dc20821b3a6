#!/bin/sh
# A host builds from the installed hiz.pc alone, and culls.
# shellcheck disable=SC2046,SC2086 # flags are split into words
set -eux
prefix=$(mktemp -d)
trap 'rm -r "$prefix"' EXIT

$MAKE -s DESTDIR="$prefix" install-libLTLIBRARIES install-includeHEADERS install-pkgconfigDATA
hiz_flags=$(PKG_CONFIG_SYSROOT_DIR=$prefix pkg-config --cflags --libs "$(find "$prefix" -name hiz.pc)")

$CC $CFLAGS -rdynamic -I"${srcdir:?}" "$srcdir/tests/hosts/host.c" "$srcdir/tools/headless.c" \
    -o "$prefix/host" $hiz_flags $(pkg-config --cflags --libs epoxy)
LD_LIBRARY_PATH=$(dirname "$(find "$prefix" -name libhiz.so.0)") "$prefix/host"
echo '#include <hiz.hpp>' | $CXX -x c++ -std=c++17 -E $hiz_flags - >/dev/null
