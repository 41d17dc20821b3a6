#!/bin/sh
# complete.sh notices each way in which hiz.hpp can fall behind hiz.h.
set -eu
here=$(dirname "$0")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

# expect_failure PATTERN EDIT_OF_HIZ_H EDIT_OF_HIZ_HPP
expect_failure() {
    sed "$2" "$here/../../../include/hiz.h" >"$scratch/hiz.h"
    sed "$3" "$here/../../../include/hiz.hpp" >"$scratch/hiz.hpp"
    if "$here/complete.sh" "$scratch" >"$scratch/log" 2>&1; then
        echo "complete.sh passed, but should have said: $1"
        exit 1
    fi
    grep -m 1 "$1" "$scratch/log"
}

expect_failure 'lacks hiz_new' 's/^uint32_t hiz_version(void);/&\nvoid hiz_new(void);/' ''
expect_failure 'lacks HIZ_NEW' 's/HIZ_QUERY_LATE = 1/&, HIZ_NEW = 2/' ''
expect_failure 'member.*new_field' 's/^} hiz_query_desc;/    float new_field;\n&/' ''
expect_failure 'lost: QueryDesc::min_size' '' 's/d[.]min_size/d.padding/'
