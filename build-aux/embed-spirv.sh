#!/bin/sh
# Prints the C source of hiz_spirv_table, for the modules in folders that compile-spirv.sh filled.
# Each folder has its kernel's name and an extension.
set -eu

source_of() {
    name=${1##*/}
    echo "hiz_shader_${name%.*}_comp"
}

echo '#include "lib/gpu/vulkan/spirv_table.h"'
for folder; do
    echo "extern const char $(source_of "$folder")[];"
done
echo 'const hiz_spirv_entry hiz_spirv_table[] = {'
for folder; do
    for module in "$folder"/*.spv; do
        key=$(basename "$module" .spv)
        echo "{$(source_of "$folder"), ${key%-*}, ${key#*-}, {"
        od -An -v -tu4 "$module" | "${AWK:-awk}" -f "$(dirname "$0")/pack-spirv.awk"
        echo '}},'
    done
done
echo '{0}};'
