#include "tests/support/vulkan/reflection.h"

#include "tests/support/fixture.h"

#include <string.h>

enum { HEADER_WORDS = 5, ID_BOUND_WORD = 3, MAX_IDS = 1 << 18 };
enum { LOCAL_SIZE_MODE = 17, BINDING_DECORATION = 33 };
enum {
    OP_EXECUTION_MODE = 16,
    OP_IMAGE_TEXEL_POINTER = 60,
    OP_LOAD = 61,
    OP_STORE = 62,
    OP_ACCESS_CHAIN = 65,
    OP_DECORATE = 71,
    OP_IMAGE_WRITE = 99,
    OP_ATOMIC_LOAD = 227,
    OP_ATOMIC_STORE = 228,
    OP_ATOMIC_XOR = 242
};

/* For each id, the bit of the binding that it comes from. */
static uint32_t origins[MAX_IDS];

static void follow(const uint32_t *instruction, shader_facts *facts)
{
    const uint32_t op = instruction[0] & 0xFFFF;
    if (op == OP_EXECUTION_MODE && instruction[2] == LOCAL_SIZE_MODE)
        facts->fixed_threads = instruction[3] * instruction[4] * instruction[5];
    if (op == OP_DECORATE && instruction[2] == BINDING_DECORATION)
        origins[instruction[1]] = 1U << instruction[3];
    if (op == OP_ACCESS_CHAIN || op == OP_IMAGE_TEXEL_POINTER || op == OP_LOAD)
        origins[instruction[2]] = origins[instruction[3]];
    if (op == OP_LOAD || op == OP_ATOMIC_LOAD)
        facts->reads |= origins[instruction[3]];
    if (op == OP_STORE || op == OP_IMAGE_WRITE || op == OP_ATOMIC_STORE)
        facts->writes |= origins[instruction[1]];
    if (op > OP_ATOMIC_STORE && op <= OP_ATOMIC_XOR)
        facts->writes |= origins[instruction[3]];
}

shader_facts reflect(const uint32_t *words, size_t count)
{
    shader_facts facts = {0};
    assert_in_range(words[ID_BOUND_WORD], 1, MAX_IDS);
    memset(origins, 0, words[ID_BOUND_WORD] * sizeof *origins);
    for (size_t at = HEADER_WORDS; at < count; at += words[at] >> 16)
        follow(&words[at], &facts);
    return facts;
}
