# Doxygen's input filter: turns the plain comments of a public header into documentation comments.
#   the first comment           describes the file
#   /* ---- Title ---- */       starts a group, in a C header
#   before an empty line        describes that group
#   before or after code        describes that code

function escape(text,    result) {
    gsub(/[\\@#%<>&$]/, "\\\\&", text)
    while (match(text, /`/)) {
        result = result substr(text, 1, RSTART - 1) ((in_backticks = !in_backticks) ? "<tt>" : "</tt>")
        text = substr(text, RSTART + 1)
    }
    return result text
}

# A paragraph that is indented by four spaces is an example. Doxygen numbers a list by itself.
function add_line(text,    is_example) {
    is_example = text ~ /^    / && (in_example || comment ~ /\n\n$/)
    if (is_example != in_example)
        comment = comment (is_example ? "@code\n" : "@endcode\n")
    in_example = is_example
    if (!is_example) {
        text = escape(text)
        if (text ~ /^ +[0-9]\. /)
            sub(/[0-9]\./, "-#", text)
    }
    comment = comment text "\n"
}

function print_comment(command) {
    gsub(/\n/, "\n * ", comment)
    if (comment)
        print "/** " command "\n * " comment "*/"
    comment = ""
}

function end_group() {
    if (group)
        print "/** @} */"
    group = ""
}

function start_group(title) {
    end_group()
    group = tolower(title)
    gsub(/[^a-z]+/, "_", group)
    print "/** @defgroup " group " " title "\n * @{ */"
}

# Doxygen would give the comment of `uint32_t width, height;` to the last field alone.
function print_with_comment(code, text,    type, names, count, i) {
    text = " /**< " escape(text) " */"
    if (code !~ /^ +[a-z0-9_]+ [a-z_]+(, [a-z_]+)+; *$/) {
        print code text
        return
    }
    count = split(code, names, /[ ,;]+/)
    type = names[2]
    for (i = 3; i < count; i++)
        print "    " type " " names[i] ";" text
}

# Doxygen cannot parse these friends, and would skip the part of hiz_loader.h that is for Vulkan.
/^ *friend / { next }
/^#if defined\(HIZ_VULKAN_H\)/ { $0 = "#if 1" }

{ sub(/ *\/\* (NOLINT|clang-format ).*\*\//, "") }

/^\/\* ---- / {
    gsub(/^\/\* -+ | -+ \*\/$/, "")
    if (FILENAME ~ /\.h$/)
        start_group($0)
    next
}

in_comment || /^ *\/\*/ {
    in_comment = !sub(/ *\*\/$/, "")
    sub(/^ *\/?\* ?/, "")
    add_line($0)
    next
}

/^#ifndef/ && !has_file_comment++ { print_comment("@file") }

/^$/ {
    if (group && comment) {
        print "/** @} */"
        print_comment("@addtogroup " group)
        print "/** @addtogroup " group "\n * @{ */"
    }
    comment = previous_function = ""
}

# Functions that follow one another without an empty line share the first one's comment.
/^[a-z].*[ *]hiz_[a-z_]*\(/ && !/^typedef/ {
    match($0, /hiz_[a-z_]*\(/)
    if (previous_function)
        comment = comment "@see " previous_function "\n"
    else
        previous_function = substr($0, RSTART, RLENGTH) ")"
}

{
    print_comment()
    if (match($0, /\/\* .* \*\//)) {
        rest = substr($0, RSTART + RLENGTH)
        print_with_comment(substr($0, 1, RSTART - 1), substr($0, RSTART + 3, RLENGTH - 6))
        $0 = rest
    }
    print
}

END { end_group() }
