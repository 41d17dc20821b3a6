# Turns shader files into C strings, with each `#include "file"` replaced by that file's text, once.
#   awk -f embed-glsl.awk -v prefix=P FILE...   defines `const char P<name>_<extension>[]` for each
#   awk -f embed-glsl.awk -v plain=1 FILE       prints the text itself
# An include counts from the including file, or with -v from_here=1 from the current folder.

function put(line,    i, bytes) {
    if (plain) {
        print line
        return
    }
    # Bytes, because C only promises string literals of 4,095 characters.
    for (i = 1; i <= length(line); i++)
        bytes = bytes code[substr(line, i, 1)] ","
    print bytes "10,"
}

function expand(path,    line, folder, quoted, status) {
    if (path in seen)
        return
    seen[path] = 1
    folder = from_here ? "" : path
    sub(/[^\/]*$/, "", folder)
    while ((status = (getline line < path)) > 0) {
        if (line ~ /^#include "/) {
            split(line, quoted, "\"")
            expand(folder quoted[2])
        } else {
            put(line)
        }
    }
    if (status < 0) {
        print "cannot read " path > "/dev/stderr"
        exit 1
    }
    close(path)
}

BEGIN {
    for (c = 1; c < 127; c++)
        code[sprintf("%c", c)] = c
    for (f = 1; f < ARGC; f++) {
        name = ARGV[f]
        sub(/.*\//, "", name)
        gsub(/[^a-z0-9]/, "_", name)
        split("", seen)
        if (!plain)
            print "const char " prefix name "[] = {"
        expand(ARGV[f])
        if (!plain)
            print "0};"
    }
}
