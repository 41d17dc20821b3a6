/* Every variant that the library can ask for has a module that a device with those limits can run.
 */
#include "lib/gpu/vulkan/spirv.h"
#include "shaders/query/instancing.h"
#include "shaders/shadow/parameters.h"
#include "tests/support/gl.h"

#include <stdlib.h>

enum {
    SOURCE = SOURCE_IS_ARRAY | SOURCE_IS_MULTISAMPLED | SOURCE_IS_CUBE | 63 << SOURCE_SAMPLES_SHIFT,
    REBUILD = SOURCE | REBUILD_HAS_BOTH | REBUILD_HAS_ATOMICS | REBUILD_HAS_LEVEL_0,
    LIST = LIST_IS_DIRECT | LIST_HAS_COMMANDS,
    LIVE = OBJECTS_HAVE_LIVE_COUNT | OBJECTS_ARE_SELECTED,
    GEOMETRY = OBJECTS_SHAPE_MASK | OBJECTS_LAYOUT_MASK | BOUNDS_ARE_VEC2 | BOUNDS_ARE_VEC4 |
               BOUNDS_HAVE_GAP | TRANSFORMS_ARE_VEC4 | TRANSFORMS_ARE_RELATIVE,
    OBJECTS = GEOMETRY | OBJECTS_HAVE_INDICES | OBJECTS_HAVE_MESHES,
    OPTIONS = QUERY_IS_NBUFFER | QUERY_IS_ENCODED | QUERY_HAS_OPTIONS | QUERY_HAS_OFFSET |
              QUERY_HAS_FRUSTUM | QUERY_IS_LATE | QUERY_PRECISION(7),
    QUERY = OBJECTS | LIVE | OBJECTS_ARE_CLUSTERS | OPTIONS,
    ITEMS = ITEMS_HAVE_BATCHES | ITEMS_ARE_REPLAYED,
    CLUSTERS = OBJECTS_ARE_CLUSTERS,
    GROUPS = COMMANDS_ARE_COMPACTED | COMMANDS_HAVE_GROUPS
};

/* A kernel, the storage blocks that the library demands for these variants, the bits that they all
 * have, and the bits that they may have. */
/* clang-format off */
#define VARIANTS(X) \
    X(clear, 4, 0, 0) \
    X(rebuild, 4, 0, REBUILD) X(nbuffer_base, 4, 0, SOURCE | REBUILD_HAS_BOTH) \
    X(mip_tail, 4, 0, 0) X(nbuffer, 4, 0, NBUFFER_IS_FIRST | NBUFFER_IS_SINGLE) \
    X(mipmap, 4, 0, SOURCE) X(read_level, 4, 0, 0) X(ranges, 4, 0, 0) \
    X(results, 4, 0, 0) X(mask, 4, 0, 0) X(totals, 4, 0, 0) X(draw_slots, 4, 0, 0) \
    X(compact, 4, 0, 0) X(compact, 5, LIST_HAS_COMMANDS, 0) \
    X(query, 4, 0, QUERY) X(query, 9, 0, QUERY | LIST | QUERY_HAS_HISTORY) \
    X(bvh_branches, 4, 0, OPTIONS) X(bvh_leaves, 4, 0, OPTIONS | OBJECTS_SHAPE_MASK) \
    X(history, 4, 0, HISTORY_FOLLOWS_REPLAY) X(replay, 4, 0, LIVE) X(replay, 9, 0, LIVE | LIST) \
    X(subset, 4, 0, 0) \
    X(select, 4, 0, OBJECTS_HAVE_MESHES | OBJECTS_HAVE_LIVE_COUNT | OBJECTS_HAVE_INDICES) \
    X(levels, 8, 0, LEVELS_HAVE_CAMERA | LEVELS_HAVE_CHAINS | OBJECTS) \
    X(expand, 8, 0, OBJECTS_HAVE_INDICES | ITEMS_HAVE_HISTORY | ITEMS_ARE_REPLAYED) \
    X(cones, 8, CLUSTERS, GEOMETRY | QUERY_HAS_FRUSTUM) \
    X(count, 4, 0, ITEMS) X(count, 8, CLUSTERS, ITEMS | ITEMS_HAVE_HISTORY) \
    X(scatter, 4, 0, ITEMS | ITEMS_HAVE_PAIRS) \
    X(scatter, 8, CLUSTERS, ITEMS | ITEMS_HAVE_PAIRS | ITEMS_HAVE_HISTORY) \
    X(commands, 4, 0, COMMANDS_HAVE_BASES) X(commands, 8, COMMANDS_HAVE_BASES, GROUPS) \
    X(commands, 4, 0, COMMANDS_HAVE_RANGES) X(commands, 8, 0, COMMANDS_HAVE_RANGES | GROUPS) \
    X(store_levels, 4, 0, 0) X(report, 4, 0, 0) \
    X(receivers, 4, 0, SOURCE) X(litmap, 4, 0, 0) X(intervals, 4, 0, 0) \
    X(casters, 4, 0, OBJECTS | LIVE) X(cluster_casters, 8, CLUSTERS, GEOMETRY)
/* clang-format on */

#define DECLARE_TEXT(kernel, blocks, always, maybe) extern const char hiz_shader_##kernel##_comp[];
VARIANTS(DECLARE_TEXT) /* NOLINT(readability-redundant-declaration) */

typedef struct {
    hiz_kernel kernel;
    uint32_t storage_blocks, always, maybe;
} variant_set;

#define DESCRIBE(kernel, blocks, always, maybe)                                                    \
    {{#kernel, hiz_shader_##kernel##_comp}, blocks, always, maybe},
static const variant_set sets[] = {VARIANTS(DESCRIBE)};

enum { SAMPLES = 4096, MOST_MODULES = 32 };

/* From the SPIR-V specification. */
enum { MAGIC = 0x07230203, VERSION_1_3 = 0x00010300, HEADER_WORDS = 5, DECORATION_BINDING = 33 };
enum { OP_CAPABILITY = 17, OP_FUNCTION_END = 56, OP_DECORATE = 71 };
enum { SHADER = 1, SAMPLED_CUBE_ARRAY = 45, GROUP_NON_UNIFORM = 61, GROUP_SHUFFLE = 65 };

static bool is_allowed(uint32_t capability, bool has_subgroups, bool reads_cube_array)
{
    if (capability == GROUP_NON_UNIFORM || capability == GROUP_SHUFFLE)
        return has_subgroups;
    return capability == SAMPLED_CUBE_ARRAY ? reads_cube_array : capability == SHADER;
}

static void check_module(const hiz_spirv *spirv, const hiz_gpu_limits *limits,
                         bool reads_cube_array)
{
    uint32_t *words = malloc(spirv->word_count * sizeof *words);
    assert_non_null(words);
    hiz_unpack_spirv(spirv, words);
    assert_int_equal(words[0], MAGIC);
    assert_int_equal(words[1], VERSION_1_3);
    assert_int_equal(words[spirv->word_count - 1], 1 << 16 | OP_FUNCTION_END);
    uint32_t bindings = 0, storage_blocks = 0;
    for (uint32_t at = HEADER_WORDS; at < spirv->word_count; at += words[at] >> 16) {
        uint32_t opcode = words[at] & 0xffff;
        if (opcode == OP_CAPABILITY)
            assert_true(is_allowed(words[at + 1], limits->has_subgroups, reads_cube_array));
        if (opcode == OP_DECORATE && words[at + 2] == DECORATION_BINDING)
            bindings |= 1U << words[at + 3];
    }
    free(words);
    assert_int_equal(spirv->bindings, bindings);
    assert_true(bindings >> HIZ_SPIRV_PARAMETERS & 1);
    assert_int_equal(bindings >> (HIZ_SPIRV_IMAGES + limits->images), 0);
    for (int binding = HIZ_SPIRV_STORAGE; binding < HIZ_SPIRV_UNIFORMS; binding++)
        storage_blocks += bindings >> binding & 1;
    assert_in_range(storage_blocks, 0, limits->storage_blocks);
}

static bool is_among(const hiz_spirv *spirv, const hiz_spirv *const *list, size_t count)
{
    while (count > 0 && list[count - 1] != spirv)
        count--;
    return count > 0;
}

/* A query has millions of variants, so they are sampled. No kernel fixes more than a few bits. */
static void check_set(const variant_set *set, const hiz_gpu_limits *limits)
{
    const hiz_spirv *checked[MOST_MODULES];
    size_t count = 0;
    bool has_source = (set->maybe | REBUILD) == REBUILD && (set->maybe & SOURCE) == SOURCE;
    uint64_t random = 1;
    for (int i = 0; i < SAMPLES; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        uint32_t variant = set->always | (set->maybe & random >> 32);
        bool is_cube = has_source && variant & SOURCE_IS_CUBE;
        if (is_cube && variant & SOURCE_IS_MULTISAMPLED)
            continue;
        const hiz_spirv *spirv = hiz_find_spirv(&set->kernel, variant, limits);
        if (!spirv) {
            fail_msg("modules.txt has no variant 0x%x of %s for %u storage blocks", variant,
                     set->kernel.label, limits->storage_blocks);
        } else if (!is_among(spirv, checked, count)) {
            check_module(spirv, limits, is_cube && variant & SOURCE_IS_ARRAY);
            assert_in_range(count, 0, MOST_MODULES - 1);
            checked[count++] = spirv;
        }
    }
}

static void every_variant_has_a_module_within_the_limits(void **state)
{
    (void)state;
    const uint32_t storage_blocks[] = {4, 6, 8, 9};
    for (size_t i = 0; i < 4 * COUNT_OF(storage_blocks); i++) {
        hiz_gpu_limits limits = {.has_subgroups = i & 1,
                                 .workgroup_size = i & 2 ? 256 : 128,
                                 .images = 4,
                                 .storage_blocks = storage_blocks[i / 4]};
        for (size_t set = 0; set < COUNT_OF(sets); set++)
            if (sets[set].storage_blocks <= limits.storage_blocks)
                check_set(&sets[set], &limits);
    }
}

static void a_variant_that_cannot_exist_has_no_module(void **state)
{
    (void)state;
    const hiz_kernel rebuild = {"rebuild", hiz_shader_rebuild_comp};
    const hiz_gpu_limits limits = {.workgroup_size = 128, .images = 4, .storage_blocks = 4};
    assert_non_null(hiz_find_spirv(&rebuild, SOURCE_IS_CUBE, &limits));
    assert_null(hiz_find_spirv(&rebuild, SOURCE_IS_CUBE | SOURCE_IS_MULTISAMPLED, &limits));
}

int main(void)
{
    enum { SKIPPED = 77 };
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_has_a_module_within_the_limits),
        cmocka_unit_test(a_variant_that_cannot_exist_has_no_module),
    };
    return hiz_has_spirv() ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED;
}
