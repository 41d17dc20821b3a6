#!/bin/sh
# Checks that the demo reads byte order marks and every kind of line ending, and that it refuses bad
# files and options with the cause.
# shellcheck source=examples/demo/checks/common.sh
. "$(dirname "$0")/common.sh"

printf '\357\273\277# eye, target\r\n\r\n 0\t0 2e1  0 0 0 # front\r\n\r\n0 0 -20.0 0 0 +0' >saved.cameras
{
    printf '\357\273\277'
    sed '1d; s/$/\r/' wall.obj # a vertex follows the mark
} >saved.obj
expect 0 '^total +5 +3 +2 +0 ' "$demo" saved.obj --cameras saved.cameras --size 160x90
tr '\n' '\r' <wall.obj >cr.obj
{ echo '# eye, target' && cat wall.cameras; } | tr '\n' '\r' >cr.cameras
expect 0 '^total +5 +3 +2 +0 ' "$demo" cr.obj --cameras cr.cameras --size 160x90

# solid NAME Z SIZE: an STL solid of one triangle that faces along z.
solid() {
    printf 'solid %s\nfacet normal 0 0 1\nouter loop\n' "$1"
    printf 'vertex %s %s %s\n' "-$3" "-$3" "$2" "$3" "-$3" "$2" 0 "$3" "$2"
    printf 'endloop\nendfacet\nendsolid %s\n' "$1"
}
{ solid wall 0 8 && printf 'solid empty\nendsolid empty\n' && solid behind -5 1; } >gap.stl
{ printf '\357\273\277' && cat gap.stl; } >marked.stl
for scene in gap.stl marked.stl; do
    expect 0 '^total +3 +1 +0 +0 ' "$demo" $scene --cameras wall.cameras --size 160x90
done
rm hiz-demo.png

refuses_cameras() {
    printf '%b' "$1" >bad.cameras
    expect 1 "^bad.cameras$2" wall --cameras bad.cameras
}
refuses_cameras '\n' ': the file has no cameras'
refuses_cameras '0 0 9 0 0 0\n1 2 3 4 5\n' ':2: expected six numbers'
refuses_cameras '0 0 9 0 0 0\r\r\n\n1 2 3 4 5\r' ':4: expected six numbers'
refuses_cameras '1e300 0 0 0 0 0\n' ':1: .* to give a direction'
refuses_cameras '1 2 3 4 5 6 7\n' ':1: expected six numbers'
refuses_cameras '0 1,5 9 0 0 0\n' ':1: "1,5" is not a finite number'
refuses_cameras '0 nan 9 0 0 0\n' ':1: "nan" is not a finite number'
refuses_cameras '1 2 3 1 2 3\n' ':1: .* to give a direction'
refuses_cameras '\0377\0376\0060\0000' ':1: .*UTF-8'
refuses_cameras "$(printf '%5000s' 1)" ':1: .* lines of under 4095 bytes'
expect 1 '^missing.cameras: No such file' wall --cameras missing.cameras
expect 1 '^\.: Is a directory' wall --cameras .

refuses_scene() {
    printf '%b' "$1" >bad.obj
    expect 1 "^bad.obj: .*$2" "$demo" bad.obj
}
refuses_scene 'o line\nv 0 0 0\nv 1 1 1\nl 1 2\n' 'no triangles'
refuses_scene 'o spike\nv 0 0 0\nv 1 0 0\nv 0 inf 0\nf 1 2 3\n' '"spike" has a vertex that is not'
refuses_scene 'o torn\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n' 'out of range'
printf '%s\n' ply 'format ascii 1.0' 'element vertex 1' 'property float x' 'element face 1' \
    'property list uchar int vertex_indices' end_header 0 '3 0 0 9' >torn.ply
expect 1 '^torn.ply: .*out of range' "$demo" torn.ply
printf 'solid empty\nendsolid empty\n' >empty.stl
expect 1 '^empty.stl: the scene has no triangles' "$demo" empty.stl
expect 1 '^missing.obj: Unable to open' "$demo" missing.obj

expect 0 '^Usage: hiz-demo' "$demo" --help
expect 2 'unrecognized option' "$demo" --fast
expect 2 'exact, tight, fast or coarse, not "best"' "$demo" --precision best
expect 2 'hiz or nbuffer, not "quadtree"' "$demo" --kind quadtree
for size in 640 640x 0x480 640x-1 640x480x2 99999x1; do
    expect 2 "--size takes WIDTHxHEIGHT.* not \"$size\"" "$demo" --size "$size"
done
for count in 0 -1 1.5 4294967297; do
    expect 2 "--walk takes a whole number.* not \"$count\"" "$demo" --walk "$count"
done
expect 2 'objects, instances, clusters or cpu, not "meshes"' "$demo" --draw meshes
expect 2 'detailed or plain, not "big"' "$demo" --city big
for number in 0 -1 nan inf 1px ''; do
    expect 2 "--detail takes a number above 0.* not \"$number\"" "$demo" --detail "$number"
done
expect 2 '--near takes a number above 0' "$demo" --near 0
expect 2 'the far plane of view 1 is at 2000' wall --cameras wall.cameras --near 2000
expect 2 '--detail needs --draw instances' wall --detail 1 --draw objects
expect 2 '--window cannot go with --draw cpu' "$demo" --window --draw cpu
expect 2 '--boxes has no meshes' "$demo" --boxes 10 --draw clusters
expect 2 '--city generates a scene' wall --city plain
expect 2 'the last view is 2' wall --cameras wall.cameras --view 3
expect 2 'is a second scene' wall wall.cameras
expect 2 '--boxes generates a scene' wall --boxes 10
expect 2 'one of --walk and --window' wall --walk 3 --window
expect 2 'cannot go with --output' wall --walk 3 --output a.png
expect 2 'cannot go with --view' wall --walk 3 --view 2
expect 2 'ends in .png' "$demo" --output wall.obj
expect 1 '^hiz-demo --window: ' env -u DISPLAY -u WAYLAND_DISPLAY "$demo" wall.obj --window
expect 1 'cannot write missing/a.png: No such file' wall --output missing/a.png
[ ! -e hiz-demo.png ] || fail "a refused run wrote a picture"
