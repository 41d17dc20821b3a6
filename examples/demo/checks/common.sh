# shellcheck shell=sh
# The demo's checks source this file in the build folder. It moves them to a temporary one.
set -eu
export LC_ALL=C
demo=$PWD/hiz-demo
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect STATUS PATTERN COMMAND...: the command must exit with STATUS and print a matching line.
expect() {
    wanted=$1 pattern=$2 status=0
    shift 2
    echo "+ $*"
    "$@" >log 2>&1 || status=$?
    cat log
    [ "$status" = "$wanted" ] || fail "exit status $status, not $wanted"
    grep -Eq -e "$pattern" log || fail "no line matches: $pattern"
}

# square NAME X Z HALF_SIZE: an OBJ object that faces along z.
square() {
    echo "o $1"
    printf 'v %d %d %d\n' $(($2 - $4)) "-$4" "$3" $(($2 + $4)) "-$4" "$3" \
        $(($2 + $4)) "$4" "$3" $(($2 - $4)) "$4" "$3"
    echo "f -4 -3 -2 -1"
}

# The first view sees the wall and the square before it. The second, from behind, sees the wall and
# the two squares behind it.
{
    square wall 0 0 8
    square before 0 5 1
    square behind-left -2 -5 1
    square behind-right 2 -5 1
    square far-aside 200 0 1
} >wall.obj
printf '0 0 20 0 0 0\n0 0 -20 0 0 0\n' >wall.cameras

wall() {
    "$demo" wall.obj --size 160x90 "$@"
}

# collada POSITIONS INDICES <MATRICES: a scene of one mesh, with an instance for each line of input.
# A line has the three rows of an affine transform.
collada() {
    numbers=$(echo "$1" | wc -w)
    cat <<END
<COLLADA version="1.4.1"><library_geometries><geometry id="mesh"><mesh>
<source id="points"><float_array id="floats" count="$numbers">$1</float_array><technique_common>
<accessor source="#floats" count="$((numbers / 3))" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="vertices"><input semantic="POSITION" source="#points"/></vertices>
<triangles count="$(($(echo "$2" | wc -w) / 3))">
<input semantic="VERTEX" source="#vertices" offset="0"/><p>$2</p></triangles>
</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="all">
$(sed 's|.*|<node><matrix>& 0 0 0 1</matrix><instance_geometry url="#mesh"/></node>|')
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#all"/></scene></COLLADA>
END
}
