# shellcheck shell=bash
# Stages source this to repeat the library's tests in other settings. It runs the programs itself,
# since two stages that ran `make check` in one folder would share its logs.

# A stage that runs another build's programs defines this anew.
run_program() { "build/tests/$1"; }

# run_only FOLDER/NAME...: runs those test programs, and stops at one that fails or skips a test.
# Only a run on Vulkan may skip any: those that are about OpenGL itself.
run_only() {
    local name output start status
    for name; do
        start=$SECONDS status=0
        output=$(run_program "$name" 2>&1) || status=$?
        if [ "$status" != 0 ] ||
            { [ "${HIZ_TEST_API-}" != vulkan ] && grep -q '^\[  SKIPPED \]' <<<"$output"; }; then
            printf '%s\nFAIL: tests/%s, with exit status %d\n' "$output" "$name" "$status"
            return 1
        fi
        printf '%s tests/%s, %d s\n' "$(grep '^\[  PASSED  \]' <<<"$output")" "$name" \
            $((SECONDS - start))
    done
}

# Most of the promise's time goes into compiling a kernel for each of its tests, so this runs only the
# two that mix the others' cases.
run_sample_of_promise() {
    HIZ_TEST_FILTER='*at_once' run_only visibility/promise
}

# This asks make for the programs, so that a new one is run by default.
run_all() {
    local names
    # shellcheck disable=SC2016 # for make
    names=$(make -s -C build --eval 'names: ; @echo $(filter-out hosts/% visibility/promise,\
        $(patsubst tests/%,%,$(filter tests/%,$(filter $(TESTS),$(check_PROGRAMS)))))' names)
    # shellcheck disable=SC2086 # one word for each program
    HIZ_TEST_SEQUENCES=1 run_only ${names:?}
    run_sample_of_promise
}

# require_paths PATH...: fails unless libhiz takes each of those paths in the present setting.
require_paths() {
    local output path
    output=$(build/tests/gpu/paths 2>&1) || {
        echo "$output"
        return 1
    }
    for path; do
        grep -x "takes the path: $path" <<<"$output" || {
            printf '%s\nThis run is meant for the path "%s", and does not take it.\n' "$output" "$path"
            return 1
        }
    done
}
