# Prints the library as one C file, in which only the public functions have external linkage.
#   awk -f amalgamate.awk -v search='FOLDER...' -v exports=hiz.map FILE...
# A header that the search finds replaces its first #include. Declarations of data are left out, so
# the files that define data must come first.

function find(name,    i, path, line) {
    for (i = 1; i <= folder_count; i++) {
        path = folders[i] "/" name
        if (path in seen)
            return path
        if ((getline line < path) > 0) {
            close(path)
            return path
        }
    }
    return ""
}

# Whether the line starts a function or an array or constant that the library keeps to itself.
function is_private(line) {
    if (line !~ /^[A-Za-z_]/ || line ~ /(^| )(static|typedef|GLAD_API_CALL) /)
        return 0
    if (!match(line, /[ *](hiz_|glad)[A-Za-z0-9_]*(\(|(\[\])? =)/))
        return 0
    line = substr(line, RSTART + 1)
    sub(/[^A-Za-z0-9_].*/, "", line)
    return !(line in is_public)
}

function expand(name, path,    line, quoted, header) {
    if (path in seen)
        return
    seen[path] = 1
    print "\n/* ---- " name " ---- */\n"
    while ((getline line < path) > 0) {
        if (line ~ /^#include/ && split(line, quoted, /["<>]/) && (header = find(quoted[2])))
            expand(quoted[2], header)
        else if (line !~ /^ *extern const /)
            print (is_private(line) ? "static " : "") line
    }
    close(path)
}

BEGIN {
    folder_count = split(search, folders, " ")
    while ((getline < exports) > 0)
        if (sub(/;$/, "", $1))
            is_public[$1] = 1
    for (f = 1; f < ARGC; f++) {
        if (!find(ARGV[f])) {
            print "cannot read " ARGV[f] > "/dev/stderr"
            exit 1
        }
        if (ARGV[f] ~ /\.c$/)
            expand(ARGV[f], find(ARGV[f]))
    }
}
