#!/bin/sh
# Runs a command on an X display of its own. Without -noreset, the server would restart whenever its
# last client closes, and refuse the next one meanwhile.
exec env -u WAYLAND_DISPLAY xvfb-run --auto-servernum \
    --server-args="-screen 0 1280x1024x24 -noreset" "$@"
