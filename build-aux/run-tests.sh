#!/bin/sh
# run-tests.sh BUILD_DIRECTORY [MAKE_ARGUMENT...]
# Runs `make check`, then shows the totals that cmocka left in each test's log.
# With CI set, a skipped test is a failure: there it means that the GL driver is missing.
set -eu
cd "$1"
shift

VERBOSE=1 make -s check "$@"

# shellcheck disable=SC2016 # for make
logs=$(make -s "$@" --eval 'logs: ; @echo $(TEST_LOGS)' logs)
for log in $logs; do
    if grep -q 'test(s) run' "$log"; then
        echo "$log"
        grep -E '^\[.*(test\(s\)|SKIPPED)' "$log" | grep -v Running
    fi
done

# shellcheck disable=SC2086 # one word for each log
if [ -n "${CI-}" ] && grep -E '^(SKIP |\[  SKIPPED \])' $logs /dev/null; then
    echo "The tests above were skipped, which CI does not allow." >&2
    exit 1
fi
