#!/bin/sh
# Runs every section of the benchmark at a tiny size. It checks the results and ignores the times.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# startup runs apart, since it turns off the shader cache that makes the others quick.
./hiz-bench --smoke --only startup
others=$(./hiz-bench --help | sed '1,/^sections:/d' | awk '$1 != "startup" {print $1}')
./hiz-bench --smoke --only "$(echo "$others" | paste -sd, -)" --csv "$work/results.csv" \
    >"$work/output" || { cat "$work/output"; exit 1; }
cat "$work/output"

for section in $others; do
    # CI has a Vulkan device, so nothing may be skipped there.
    [ -z "${CI-}" ] && grep -A1 "^== $section:" "$work/output" | grep -q '# skipped' && continue
    grep -q ",\"$section\"," "$work/results.csv" || { echo "no figures from $section"; exit 1; }
done

# kept METHOD [SECTION]
kept() {
    sed -n "s/.*,\"${2:-tightness}\",\"city\",\"$1\",\"kept\",\([0-9]*\),.*/\1/p" "$work/results.csv"
}
looser=$(kept 'frustum only')
for method in 'Hi-Z COARSE' 'Hi-Z FAST' 'Hi-Z TIGHT' 'objects that own a pixel'; do
    [ "$(kept "$method")" -lt "$looser" ] || { echo "$method is no tighter than $looser"; exit 1; }
    looser=$(kept "$method")
done

keeps_as_few() {
    [ "$(kept "$@")" -lt "$(kept 'Hi-Z FAST')" ] || { echo "$1 is no tighter than FAST"; exit 1; }
}
keeps_as_few 'logarithmic depth' encodings
keeps_as_few 'linear depth' encodings
keeps_as_few '100 km out' origin
keeps_as_few 'Hi-Z EXACT'
keeps_as_few 'Hi-Z EXACT, block size 1'

triangles() {
    grep -F ",\"city, level views\",\"$1\",\"M triangles\"," "$work/results.csv" |
        awk -F, '{ printf "%d", 1e6 * $(NF - 1) }'
}
more=$(triangles 'instances in the frustum')
for method in instances clusters 'clusters, EXACT'; do
    [ "$(triangles "$method")" -lt "$more" ] || { echo "$method draws no less than $more"; exit 1; }
    more=$(triangles "$method")
done

# walked METHOD UNIT
walked() {
    grep -F ",\"cpu_drawn\",\"city\",\"$1\",\"$2\"," "$work/results.csv" |
        awk -F, '{ printf "%d", $(NF - 1) }'
}
for method in 'occlusion queries' 'libhiz, in the same frame' 'libhiz, HIZ_QUERY_LATE'; do
    [ "$(walked "$method" draws)" -lt "$(walked 'frustum culling' draws)" ] ||
        { echo "$method saves no draws"; exit 1; }
done
[ "$(walked 'libhiz, HIZ_QUERY_LATE' 'wrong pixels')" -lt \
    "$(walked 'libhiz, plain read-back' 'wrong pixels')" ] ||
    { echo 'HIZ_QUERY_LATE is no safer than the plain read-back'; exit 1; }

refuses() {
    reason=$1
    shift
    if ./hiz-bench "$@" 2>"$work/error" || ! grep -q "$reason" "$work/error"; then
        echo "hiz-bench $* was not refused with '$reason'"
        exit 1
    fi
}
refuses "no section 'nothing'" --only rebuild,nothing
refuses "'0' is not a number above 0" --near 0
refuses "'640' is not WIDTHxHEIGHT" --size 640
refuses 'no SCENE' --near 1
refuses 'does not end in .csv' --csv "$work/scene.obj"
refuses 'missing.obj' "$work/missing.obj"
refuses 'absent/results.csv' --csv "$work/absent/results.csv"
