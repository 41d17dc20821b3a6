/* Modules are packed to under a third of their size, by build-aux/pack-spirv.awk.
 *
 * Instructions with the same first word are of one kind. Each starts with a byte that numbers its
 * kind, and the first of a kind then gives that word. An operand is stored as its difference from
 * the same operand in the last instruction of the kind, zigzag encoded. All numbers are LEB128. */
#include "lib/gpu/vulkan/spirv.h"

enum { HEADER_WORDS = 5, KINDS = 256 };

static uint64_t read_number(const uint8_t **bytes)
{
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = *(*bytes)++;
        number |= (uint64_t)(byte & 127) << shift;
        if (byte < 128)
            return number;
    }
}

static uint32_t read_difference(const uint8_t **bytes)
{
    uint64_t number = read_number(bytes);
    return (uint32_t)(number & 1 ? ~(number >> 1) : number >> 1);
}

void hiz_unpack_spirv(const hiz_spirv *spirv, uint32_t *words)
{
    const uint8_t *bytes = spirv->packed;
    const uint32_t *latest[KINDS] = {0}, *end = words + spirv->word_count;
    for (int i = 0; i < HEADER_WORDS; i++)
        *words++ = (uint32_t)read_number(&bytes);
    for (; words < end; words += words[0] >> 16) {
        uint8_t kind = *bytes++;
        const uint32_t *before = latest[kind];
        latest[kind] = words;
        words[0] = before ? before[0] : (uint32_t)read_number(&bytes);
        for (uint32_t i = 1; i < words[0] >> 16; i++)
            words[i] = (before ? before[i] : 0) + read_difference(&bytes);
    }
}
