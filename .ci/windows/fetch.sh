#!/bin/bash
# Fills FOLDER with what the stage `windows` needs and Debian cannot install for it.
set -euo pipefail
[ $# = 1 ] || { echo "usage: $0 FOLDER" >&2; exit 2; }
top=$PWD folder=$1
rm -rf "$folder"
mkdir -p "$folder/scratch"
cd "$folder/scratch"

echo "libepoxy and cmocka, from Debian's sources"
"$top/build-aux/private-apt.sh" sources deb-src "" amd64 source --download-only --tar-only \
    libepoxy cmocka
tar -xf sources/libepoxy_*.orig.tar.gz
tar -xf sources/cmocka_*.orig.tar.xz
meson setup epoxy-build libepoxy-*/ --cross-file "$top/.ci/windows/meson-cross.ini" \
    --prefix "$folder" --libdir lib --buildtype plain --default-library static -Dtests=false >log
meson install -C epoxy-build >log
cmake -S cmocka-*/ -B cmocka-build -DCMAKE_SYSTEM_NAME=Windows -DWITH_EXAMPLES=OFF \
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc -DCMAKE_SHARED_LINKER_FLAGS=-static-libgcc \
    -DCMAKE_INSTALL_PREFIX="$folder" -Wno-dev >log
make -C cmocka-build install >log
ln -s /usr/include/{cglm,vulkan,vk_video} "$folder/include"

echo "Python for Windows, with all that its tests import but Panda3D"
micromamba create --yes --quiet --prefix "$folder/python" --platform win-64 --override-channels \
    --channel conda-forge python=3.11
"$top/build/venv/bin/pip" install --quiet --no-compile --only-binary=:all: --platform win_amd64 \
    --python-version 3.11 --target "$folder/python/Lib/site-packages" --upgrade \
    --constraint "$top/bindings/python/requirements-dev.txt" \
    colorama moderngl numpy pillow pyglet pyglm PyOpenGL pytest raylib

echo "32-bit Wine and Mesa, unpacked so that the machine needs no second architecture"
"$top/build-aux/private-apt.sh" i386 deb "" i386 install --yes --download-only \
    --no-install-recommends wine32 libgl1 >log
rm i386/archives/libc6_*.deb # It must match the dynamic loader, which is libc6-i386's.
for archive in i386/archives/*.deb; do
    dpkg-deb --extract "$archive" "$folder/i386"
done
# Installing libwine makes this file, so the installed 64-bit one has it.
cp {/usr/lib/x86_64-linux-gnu,"$folder/i386/usr/lib/i386-linux-gnu"}/wine/i386-windows/zlib1.dll

rm -r "$folder/scratch"
