#!/bin/sh
# Unpacks another architecture's packages, with all that they depend on, into a new folder. It
# installs nothing, and leaves the system's architectures and apt lists as they are.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 ARCHITECTURE FOLDER PACKAGE..." >&2; exit 2; }
architecture=$1 folder=$2
shift 2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$(dirname "$0")/private-apt.sh" "$scratch" deb "" "$architecture" install --yes --download-only \
    --no-install-recommends "$@"

for archive in "$scratch"/archives/*.deb; do
    dpkg-deb --extract "$archive" "$scratch/root"
done
mv -T "$scratch/root" "$folder"
