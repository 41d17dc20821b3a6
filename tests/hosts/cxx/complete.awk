# Reads hiz.h without its comments, and writes a line of complete.cpp's checks for each field.
BEGIN {
    # hiz.hpp fills these itself, or returns them in a span. The tests of ranges cover them.
    derived = "^(hiz_[a-z_]*[.](struct_size|reserved)|hiz_array[.](memory|buffer|stride|offset)|" \
        "hiz_array[.]vulkan_(buffer|size)|" \
        "hiz_context_desc[.](log_user|message|message_size)|hiz_level_desc[.]capacity|" \
        "hiz_rebuild_desc[.]world_to_clip_doubles|hiz_objects[.]flags|hiz_ticket[.]visible_count)$"
    # These are not translated from a descriptor, so it is enough that the field is there.
    untranslated = "^hiz_(context_desc|capabilities|pyramid_info|ticket)$"
}

function class_name(c_name,    words, count, i, name) {
    count = split(c_name, words, "_")
    for (i = 2; i <= count; i++)
        name = name toupper(substr(words[i], 1, 1)) substr(words[i], 2)
    return name
}

/^(typedef )?struct hiz_[a-z_]* [{]/ { type = $(NF - 1); next }
/^}/ { type = "" }
type && /;/ && !/UNUSED/ {
    line = $0
    is_descriptor = line ~ /const hiz_/
    gsub(/\[[^]]*\]|;/, "", line)
    count = split(line, fields, ",")
    for (i = 1; i <= count; i++) {
        field = fields[i]
        sub(/ *$/, "", field)
        sub(/.*[ *]/, "", field)
        if (type "." field ~ derived)
            continue
        print (type ~ untranslated ? "EXISTS" : "ARRIVES") "(" class_name(type) ", " field ")"
        if (is_descriptor)
            print "TAKES_ROOM(" type ", " field ")"
    }
}
