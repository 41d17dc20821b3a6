#!/bin/sh
# Unpacks another architecture's packages, with all that they depend on, into a new folder. It
# installs nothing, and leaves the system's architectures and apt lists as they are.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 ARCHITECTURE FOLDER PACKAGE..." >&2; exit 2; }
architecture=$1 folder=$2
shift 2

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/lists/partial" "$scratch/archives/partial"

# With an empty status file, apt takes nothing for installed.
: >"$scratch/status"
foreign_apt() {
    apt-get -qq -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
        -o Dir::State="$scratch" -o Dir::State::status="$scratch/status" -o Dir::Cache="$scratch" \
        -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)" "$@"
}
foreign_apt update
foreign_apt install --download-only --no-install-recommends "$@"

for archive in "$scratch"/archives/*.deb; do
    dpkg-deb --extract "$archive" "$scratch/root"
done
mv -T "$scratch/root" "$folder"
