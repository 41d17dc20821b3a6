# A filter for a kernel's text, which makes `parameters` read from parameter_vector(0), (1), ...
# After the line `#define PARAMETERS name`, it defines
#   PARAMETER_VECTORS   the size of that HIZ_STRUCT, in vectors of four words
#   parameters          an expression for the whole struct, whose fields lie side by side as in C
# It also replaces each `parameters.field` with an expression for that field alone. That changes no
# meaning, but drivers take much longer to compile the struct's constructor.

# Returns the expression for a value at word `cursor`, and moves that on. Notes it under `path`.
function load(type, path,    parts, pair, count, list, words, i) {
    if (type in fields) {
        count = split(fields[type], parts, " ")
        for (i = 1; i <= count; i++) {
            split(parts[i], pair, ":")
            list = list (i > 1 ? ", " : "") load(pair[2], path "." pair[1])
        }
    } else if (type == "mat4" || type ~ /\]$/) {
        split(type == "mat4" ? "vec4[4]" : type, parts, /[][]/)
        for (i = 0; i < parts[2]; i++)
            list = list (i > 0 ? ", " : "") load(parts[1], "")
    } else {
        words = type ~ /[234]$/ ? substr(type, length(type)) : 1
        list = "parameter_vector(" int(cursor / 4) ")." substr("xyzw", cursor % 4 + 1, words)
        cursor += words
        if (type ~ /^(float|vec)/)
            type = "uintBitsToFloat"
    }
    return expression[path] = type "(" list ")"
}

# Replaces the longest known path at the start of each chain of names.
function replace_fields(line,    done, path, rest) {
    while (match(line, /[A-Za-z_0-9]+(\.[a-z_0-9]+)+/)) {
        done = done substr(line, 1, RSTART - 1)
        path = substr(line, RSTART, RLENGTH)
        line = substr(line, RSTART + RLENGTH)
        rest = ""
        while (!(path in expression) && match(path, /\.[^.]*$/)) {
            rest = substr(path, RSTART) rest
            path = substr(path, 1, RSTART - 1)
        }
        done = done (path in expression ? expression[path] : path) rest
    }
    return done line
}

# A macro for a nested struct, such as `#define hiz_pyramid parameters.pyramid`, starts paths too.
$1 == "#define" && $3 in expression && $3 ~ /\./ {
    for (path in expression)
        if (index(path, $3 ".") == 1)
            aliased[$2 substr(path, length($3) + 1)] = expression[path]
    for (path in aliased)
        expression[path] = aliased[path]
}

{ print /^ *(\/\/|\/?\*)/ ? $0 : replace_fields($0) }

/^HIZ_STRUCT\(/ { struct = substr($0, 12, length($0) - 12) }

/^};/ { struct = "" }

struct && /^    [a-z]/ {
    sub(/;.*/, "")
    for (i = 2; i <= NF; i++) {
        length_suffix = match($i, /\[.*\]/) ? substr($i, RSTART, RLENGTH) : ""
        sub(/[[,].*/, "", $i)
        fields[struct] = fields[struct] " " $i ":" $1 length_suffix
    }
}

/^#define PARAMETERS / {
    if (!($3 in fields)) {
        print "no HIZ_STRUCT defines " $3 > "/dev/stderr"
        exit 1
    }
    print "#define parameters " load($3, "parameters")
    print "#define PARAMETER_VECTORS " cursor / 4
}
