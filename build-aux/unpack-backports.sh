#!/bin/sh
# Unpacks packages from Debian's backports into a new folder. It installs nothing, and leaves the
# system's apt sources and lists as they are.
set -eu
[ $# -ge 2 ] || { echo "usage: $0 FOLDER PACKAGE..." >&2; exit 2; }
folder=$1
shift

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$(dirname "$0")/private-apt.sh" "$scratch" deb -backports "$(dpkg --print-architecture)" \
    download "$@"

for archive in "$scratch"/*.deb; do
    dpkg-deb --extract "$archive" "$scratch/root"
done
mv -T "$scratch/root" "$folder"
