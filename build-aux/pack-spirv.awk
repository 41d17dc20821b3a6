# Turns a module into the fields of a hiz_spirv. It reads the words in decimal, as od prints them.
# lib/gpu/vulkan/unpack_spirv.c describes the packing.

function put_byte(byte) {
    printf "%d,%s", byte, ++byte_count % 32 ? "" : "\n"
}

function put_number(number) {
    for (; number >= 128; number = int(number / 128))
        put_byte(128 + number % 128)
    put_byte(number)
}

function put_instruction(at, size,    first, before, difference, i) {
    first = words[at]
    if (first in kinds) {
        put_byte(kinds[first])
        before = latest[first]
    } else {
        put_byte(kinds[first] = kind_count++)
        put_number(first)
    }
    latest[first] = at
    for (i = 1; i < size; i++) {
        difference = words[at + i] - (before ? words[before + i] : 0)
        put_number(difference < 0 ? -2 * difference - 1 : 2 * difference)
    }
}

{
    for (i = 1; i <= NF; i++)
        words[count++] = $i + 0
}

END {
    HEADER_WORDS = 5; OP_DECORATE = 71; BINDING = 33
    print "(const uint8_t[]){"
    for (at = 0; at < HEADER_WORDS; at++)
        put_number(words[at])
    for (; at < count; at += size) {
        size = int(words[at] / 65536)
        put_instruction(at, size)
        if (words[at] % 65536 == OP_DECORATE && words[at + 2] == BINDING)
            declared[words[at + 3]] = 1
    }
    for (binding in declared)
        bindings += 2 ^ binding
    print "}, " count ", " bindings
    if (count <= HEADER_WORDS || kind_count > 256) {
        print "the module is empty, or has over 256 kinds of instruction" > "/dev/stderr"
        exit 1
    }
}
