#!/bin/sh
# Prints the compiler flags for QRhi. Before Qt 6.6 its headers are private, and pkg-config omits
# them. All are system headers, since Qt's own warnings are not the host's.
set -eu
headers=$(pkg-config --variable=includedir Qt6Gui)
version=$(pkg-config --modversion Qt6Gui)
flags="-fPIC $(pkg-config --cflags Qt6Gui)"
for module in QtCore QtGui; do
    flags="$flags -I$headers/$module/$version -I$headers/$module/$version/$module"
done
echo "$flags" | sed 's/ -I/ -isystem /g'
