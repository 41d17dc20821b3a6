#!/bin/sh
# The dlopen example culls with the library, and carries on when it is missing or too old.
set -eux

# expect PATTERN COMMAND...
expect() {
    pattern=$1
    shift
    output=$("$@")
    echo "$output" | head -n 1 | grep -q "$pattern"
}

expect '^drew' env LD_LIBRARY_PATH="$(dirname "$HIZ_LIBRARY")" ./dlopen-host
expect '^no culling: libhiz is missing' ./dlopen-host tests/hosts/.libs/absent.so
expect '^no culling: .* is too old' ./dlopen-host tests/hosts/.libs/old.so
