#!/bin/sh
# Drives the window on a display of its own, and reads the answers from its title.
if [ "${1-}" != on-own-display ]; then
    command -v xvfb-run && command -v xdotool || exit 77
    exec "$(dirname "$0")/../../../build-aux/with-display.sh" "$0" on-own-display
fi
# shellcheck source=examples/demo/checks/common.sh
. "$(dirname "$0")/common.sh"

await_title() {
    timeout 60 xdotool search --sync --name "^hiz-demo: $1" || fail "no title matches: $1"
}

"$demo" wall.obj --cameras wall.cameras --size 160x90 --window &
pid=$!
window=$(await_title '2 kept, 2 hidden, 1 outside; eye 0 0 20$')
xdotool windowfocus --sync "$window"

xdotool key f n
await_title '2 kept, 2 hidden, 1 outside \(frozen\); eye 0 0 -20$'
xdotool key space f
await_title '3 kept, 1 hidden, 1 outside; eye 0 0 -20$'

xdotool windowsize --sync "$window" 200 150 keydown w
await_title '0 kept, 0 hidden, 5 outside'
xdotool keyup w key Escape
wait "$pid" || fail "exit status $?"

"$demo" wall.obj --cameras wall.cameras --size 160x90 --window --draw clusters &
pid=$!
window=$(await_title '2 kept, 2 hidden, 1 outside; eye 0 0 20$')
xdotool windowfocus --sync "$window" key f n
await_title '2 kept, 2 hidden, 1 outside \(frozen\); eye 0 0 -20$'
xdotool key Escape
wait "$pid" || fail "exit status $?"
