#!/bin/sh
# Unpacks packages from Debian's backports into a new folder. It installs nothing, and leaves the
# system's apt sources and lists as they are.
set -eu
[ $# -ge 2 ] || { echo "usage: $0 FOLDER PACKAGE..." >&2; exit 2; }
folder=$1
shift

# The mirror that serves this release also serves its backports.
release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' "Codename: $release" |
    head -n 1)
if [ -z "$mirror" ]; then
    echo "apt knows no Debian mirror for '$release'. On Debian, run: apt-get update" >&2
    exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch/lists/partial"
echo "deb $mirror $release-backports main" >"$scratch/sources.list"

private_apt() (
    cd "$scratch"
    apt-get -qq -o Dir::Etc::SourceList="$scratch/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch" \
        -o APT::Sandbox::User="$(id -un)" "$@"
)
private_apt update --error-on=any
private_apt download --target-release "$release-backports" "$@"

for archive in "$scratch"/*.deb; do
    dpkg-deb --extract "$archive" "$scratch/root"
done
mv -T "$scratch/root" "$folder"
