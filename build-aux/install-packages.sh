#!/bin/sh
# Installs those of the named Debian or Ubuntu packages that are missing, and says which.
set -eu

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Install the equivalents of these packages, and build" >&2
    echo "as docs/installing.md describes: $*" >&2
    exit 1
fi

missing=
for package; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
if [ "$(id -u)" != 0 ]; then
    sudo=sudo
    if ! command -v sudo >/dev/null; then
        echo "There is no sudo here. As root, run: apt-get install$missing" >&2
        exit 1
    fi
fi

echo "Installing with ${sudo:+sudo }apt-get:$missing"
# One unreachable third-party source should not stop an install that does not need it.
$sudo apt-get -qq update || echo "apt-get update failed; going on with the lists at hand" >&2
# shellcheck disable=SC2086 # one word for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends $missing
