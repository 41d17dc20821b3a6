#!/bin/sh
# Runs apt-get in FOLDER, which it makes, with one source on Debian's mirror and no package counted
# as installed. The system's apt sources, lists and packages stay as they are.
#     private-apt.sh FOLDER deb|deb-src SUITE_SUFFIX ARCHITECTURE ARGUMENT...
set -eu
[ $# -ge 5 ] || { sed -n '4s/^# */usage: /p' "$0" >&2; exit 2; }
folder=$1 type=$2 suffix=$3 architecture=$4
shift 4

# The mirror that serves this release also serves its sources and its backports.
release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
# shellcheck disable=SC2016 # apt expands it
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' "Codename: $release" |
    head -n 1)
if [ -z "$mirror" ]; then
    echo "apt knows no Debian mirror for '$release'. On Debian, run: apt-get update" >&2
    exit 1
fi

mkdir -p "$folder/lists/partial" "$folder/archives/partial"
cd "$folder"
echo "$type $mirror $release$suffix main" >sources.list

private_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$PWD/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$PWD/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD" \
        -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}
private_apt update --error-on=any
private_apt "$@"
