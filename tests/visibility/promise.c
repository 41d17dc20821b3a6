/* The promise, on seeded random worlds: no kind and no precision hides a box that the real
 * rasteriser, or exact geometry, can see. Each test reads from the environment:
 *   HIZ_TEST_WORLDS  how many worlds it makes
 *   HIZ_TEST_BOXES   how many boxes each world has
 *   HIZ_TEST_SEED    the first world's seed; the others count up from it */
#include "tests/support/world/world.h"

#include <inttypes.h>

enum { KINDS = 2, PRECISIONS = 4, MAX_OCCLUDERS = 24, MAX_REPORTS = 4 };
/* Exact geometry costs a test for each box and sample, so each box adds this many to a budget. */
enum { EXACT_BUDGET = 400 };
/* Controls are undisputed visible boxes, which validate the rasteriser's second check. llvmpipe
 * takes a second to compile that check's shader for each world, so a world supplies several. */
enum { CONTROLS_PER_WORLD = 12, LEAST_CONTROLS = 60 };

/* Records what found a box visible. The rasteriser's answer is checked a second time only when the
 * library hides the box. */
enum { NOBODY, RASTERISER, RASTERISER_CONFIRMED, EXACT_GEOMETRY };

typedef struct {
    uint64_t seed;
    rng random;
    camera view;
    hiz_depth_source source;
    GLenum format;
    depth_buffer depth;
    uint32_t count;
    float margin;
    placed_box *boxes; /* the true boxes or spheres, in world coordinates */
    placed_box *given; /* as given to libhiz */
    placed_box *drawn; /* as given to the host's shaders */
    family *families;
    uint32_t *seen;         /* what found each box visible */
    uint32_t *seen_exactly; /* the same for HIZ_PRECISION_EXACT, whose second check is finer */
    uint32_t judged; /* so many of the first boxes are known to be hidden if they were not seen */
} world;

typedef struct {
    uint64_t boxes, seen, wrong;
    /* Hidden, and shown only by fragments that are not on their triangle: below EXACT, and at it.
     */
    uint64_t strays[2];
    /* Counts the plain boxes that are not visible, by the reason that the library gave. */
    uint64_t unseen[KINDS][PRECISIONS][HIZ_REASON_TOO_SMALL + 1];
} counters;

static bool uses_clip_control(const hiz_conventions *conventions)
{
    return conventions->flags & HIZ_VIEW_FLIP_Y || conventions->clip == HIZ_CLIP_ZERO_TO_ONE;
}

static void enter_conventions(const world *w)
{
    const hiz_conventions *conventions = &w->view.conventions;
    glViewport(w->source.viewport[0], w->source.viewport[1], w->view.width, w->view.height);
    glDepthRangef(conventions->depth_range[0], conventions->depth_range[1]);
    if (uses_clip_control(conventions))
        glClipControl(conventions->flags & HIZ_VIEW_FLIP_Y ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                      conventions->clip == HIZ_CLIP_ZERO_TO_ONE ? GL_ZERO_TO_ONE
                                                                : GL_NEGATIVE_ONE_TO_ONE);
    if (conventions->flags & HIZ_VIEW_DEPTH_CLAMP)
        glEnable(GL_DEPTH_CLAMP);
}

static void leave_conventions(const world *w)
{
    glDepthRangef(0, 1);
    if (uses_clip_control(&w->view.conventions))
        glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    if (w->view.conventions.flags & HIZ_VIEW_DEPTH_CLAMP)
        glDisable(GL_DEPTH_CLAMP);
}

static uint32_t *rasterise(const world *w, uint32_t count, bool write_depth)
{
    const box_program program = program_of(&w->view);
    enter_conventions(w);
    uint32_t *seen = draw_boxes_with(&program, w->drawn, count, write_depth);
    leave_conventions(w);
    return seen;
}

static uint32_t ask_exact_geometry(const world *w, uint32_t index)
{
    return !w->view.singular && exact_clearance(&w->view, &w->depth, &w->boxes[index]) >= 0
               ? EXACT_GEOMETRY
               : NOBODY;
}

/* Only HIZ_PRECISION_EXACT may count on finer snapping than GL promises. */
static float snapping_for(uint32_t precision)
{
    GLint bits = 4;
    if (precision == HIZ_PRECISION_EXACT)
        glGetIntegerv(GL_SUBPIXEL_BITS, &bits);
    return fmaxf(ldexpf(1, -bits), 0x1p-8F);
}

static uint32_t ask_rasteriser_again(const world *w, uint32_t index, uint32_t precision)
{
    const box_program program = program_of(&w->view);
    enter_conventions(w);
    const bool passes = passes_without_strays(&program, &w->drawn[index], snapping_for(precision));
    leave_conventions(w);
    return passes ? RASTERISER_CONFIRMED : ask_exact_geometry(w, index);
}

static GLenum target_of(const world *w)
{
    return w->view.traits & MULTISAMPLED ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
}

static void make_target(world *w)
{
    static const GLenum formats[] = {GL_DEPTH_COMPONENT16,  GL_DEPTH_COMPONENT24,
                                     GL_DEPTH24_STENCIL8,   GL_DEPTH_COMPONENT32F,
                                     GL_DEPTH_COMPONENT32F, GL_DEPTH32F_STENCIL8};
    const bool multisampled = w->view.traits & MULTISAMPLED;
    const uint32_t inset = random_chance(&w->random, 0.3) ? random_below(&w->random, 8) : 0;
    const uint32_t width = w->view.width + inset;
    const uint32_t height = w->view.height + inset;
    w->format = formats[random_below(&w->random, COUNT_OF(formats))];
    w->source =
        *HIZ_DESC(hiz_depth_source, .viewport = {inset, inset, w->view.width, w->view.height},
                  .kind = multisampled ? HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE : HIZ_SOURCE_TEXTURE_2D,
                  .name = multisampled ? make_multisampled_texture(w->format, width, height, 0)
                                       : make_depth_texture(w->format, width, height, NULL));
    draw_into(target_of(w), w->source.name, w->format, 0);

    w->depth =
        (depth_buffer){.sample_count = multisampled ? SAMPLES : 1, .positions = {{0.5F, 0.5F}}};
    for (GLuint sample = 0; multisampled && sample < SAMPLES; sample++)
        glGetMultisamplefv(GL_SAMPLE_POSITION, sample, w->depth.positions[sample]);
}

static void read_depth(world *w)
{
    const uint32_t inset = w->source.viewport[0];
    const uint32_t width = w->view.width;
    const uint32_t height = w->view.height;
    const uint32_t samples = w->depth.sample_count;
    const image whole =
        *read_texture(target_of(w), w->source.name, width + inset, height + inset, samples, 1);
    w->depth.samples = make_image(width, height * samples, 0);
    for (uint32_t sample = 0; sample < samples; sample++)
        memcpy(view_of(w->depth.samples, sample, samples).depths,
               crop(view_of(whole, sample, samples), inset, inset, width, height).depths,
               sizeof(float) * width * height);
}

static void add_box(world *w, uint32_t index, family of)
{
    const placed_box placed = random_box(&w->random, &w->view, &w->depth, of);
    w->families[index] = of;
    const placed_box solid = w->view.traits & SPHERES ? sphere_around(placed) : placed;
    w->boxes[index] = solid;
    w->given[index] = w->margin ? displaced(&w->random, &w->view, solid, w->margin) : solid;
    w->drawn[index] = as_drawn(&w->random, &w->view, placed);
}

/* Draws the backdrop and the occluders, and returns the number of occluders. */
static uint32_t draw_depth(world *w)
{
    rng *r = &w->random;
    const uint32_t inset = w->source.viewport[0];
    draw_image(random_backdrop(r, &w->view), inset, inset, ALL_SAMPLES);
    if (w->view.traits & MULTISAMPLED) {
        const uint32_t one_sample = 1U << random_below(r, SAMPLES);
        draw_image(random_backdrop(r, &w->view), inset, inset, one_sample);
    }

    const uint32_t occluders = 1 + random_below(r, MAX_OCCLUDERS);
    for (uint32_t i = 0; i < occluders; i++)
        add_box(w, i, OCCLUDER);
    rasterise(w, occluders, true);
    read_depth(w);
    return occluders;
}

static world make_world(uint64_t seed, uint32_t traits, uint32_t count)
{
    static const family mix[] = {PLAIN, PLAIN,   PLAIN,    FLAT,    FLAT,    THIN,
                                 VAST,  DISTANT, CROSSING, GRAZING, GRAZING, GRAZING};
    /* Doubles repeat the cameras of another test, for which the rasteriser has its shaders. */
    const uint64_t stream = traits & ~(ALL_DOUBLES | DOUBLE_MATRIX);
    world w = {.seed = seed, .random = {seed ^ stream << 56 ^ stream >> 8 << 48}, .count = count};
    const bool oriented = random_chance(&w.random, traits & ANY_ENGINE ? 0.6 : 0.2) && traits;
    w.view = random_camera(&w.random, traits | (oriented || traits & ALL_DOUBLES ? ORIENTED : 0));
    w.margin = traits & DISPLACED ? random_margin(&w.random, &w.view) : 0;
    w.boxes = scratch(count, sizeof *w.boxes);
    w.given = scratch(count, sizeof *w.given);
    w.drawn = scratch(count, sizeof *w.drawn);
    w.families = scratch(count, sizeof *w.families);
    make_target(&w);
    for (uint32_t i = draw_depth(&w); i < count; i++)
        add_box(&w, i, mix[i % COUNT_OF(mix)]);
    w.seen = rasterise(&w, count, false);
    return w;
}

static void look_inside_unseen_boxes(world *w)
{
    uint64_t exact_tests =
        (uint64_t)EXACT_BUDGET * w->count / (w->depth.samples.width * w->depth.samples.height);
    uint32_t i = 0;
    for (; i < w->count && exact_tests; i++)
        if (!w->seen[i]) {
            w->seen[i] = ask_exact_geometry(w, i);
            exact_tests--;
        }
    /* The rasteriser draws only the box inside a sphere. */
    w->judged = !(w->view.traits & SPHERES) ? w->count : w->view.singular ? 0 : i;
    w->seen_exactly =
        memcpy(scratch(w->count, sizeof *w->seen), w->seen, w->count * sizeof *w->seen);
}

/* Linear float depth whose range runs from 0 to a power of two is the plain distance, scaled
 * without rounding. */
static bool holds_distances(const world *w)
{
    const hiz_conventions *conventions = &w->view.conventions;
    return conventions->encoding == HIZ_ENCODING_LINEAR && conventions->encoding_range[0] == 0 &&
           w->view.host.encodes == ENCODES_FRAGMENTS &&
           (w->format == GL_DEPTH_COMPONENT32F || w->format == GL_DEPTH32F_STENCIL8);
}

static hiz_depth_source distances_in_r32f(const world *w)
{
    const image distances = crop(w->depth.samples, 0, 0, w->view.width, w->view.height);
    for (uint32_t i = 0; i < distances.width * distances.height; i++)
        distances.depths[i] *=
            distances.depths[i] < 1 ? w->view.conventions.encoding_range[1] : INFINITY;
    return *HIZ_DESC(
        hiz_depth_source,
        .name = make_depth_texture(GL_R32F, distances.width, distances.height, distances.depths));
}

static const double *lay_out_doubles(const camera *view)
{
    const dmat4 m = world_to_clip_doubles(view);
    const bool by_rows = view->conventions.matrix_layout == HIZ_MATRIX_ROW_MAJOR;
    double *doubles = scratch(16, sizeof *doubles);
    for (int i = 0; i < 16; i++)
        doubles[i] = by_rows ? m.at[i / 4][i % 4] : m.at[i % 4][i / 4];
    return doubles;
}

static hiz_pyramid *build_pyramid(world *w, uint32_t kind)
{
    hiz_conventions conventions = w->view.conventions;
    hiz_depth_source source = w->source;
    if (holds_distances(w)) {
        conventions.encoding_range[1] = 1;
        source = distances_in_r32f(w);
    }
    hiz_pyramid_desc desc = {.kind = kind,
                             .conventions = &conventions,
                             .width = w->view.width,
                             .height = w->view.height};
    desc.block_size = random_chance(&w->random, 0.5) ? 1U << random_below(&w->random, 3) : 0;
    if (kind == HIZ_KIND_NBUFFER && random_chance(&w->random, 0.2))
        desc.max_square = 4U << random_below(&w->random, 3);
    hiz_pyramid *pyramid = make_pyramid(desc);

    const matrix laid_out =
        convert_matrix(w->view.world_to_clip,
                       &(hiz_conventions){.matrix_layout = desc.conventions->matrix_layout});
    hiz_rebuild_desc rebuild = *HIZ_DESC(hiz_rebuild_desc, .source = &source,
                                         .origin = has_origin(&w->view) ? w->view.origin : NULL);
    if (w->view.traits & (ALL_DOUBLES | DOUBLE_MATRIX))
        rebuild.world_to_clip_doubles = lay_out_doubles(&w->view);
    else
        rebuild.world_to_clip = laid_out.m;
    if (hiz_pyramid_rebuild(pyramid, &rebuild) != HIZ_OK)
        fail_msg("HIZ_TEST_SEED=%" PRIu64 ": %s", w->seed, hiz_context_message(fixture.context));
    return pyramid;
}

static uint32_t *seen_at(const world *w, uint32_t precision)
{
    return precision == HIZ_PRECISION_EXACT ? w->seen_exactly : w->seen;
}

static void print_floats(const char *name, const float *floats, int count)
{
    printf("    %s:", name);
    for (int i = 0; i < count; i++)
        printf(" %.9g", floats[i]);
    printf("\n");
}

/* Prints all that is needed to reproduce the failure on a machine with another rasteriser. */
static void report(const world *w, uint32_t index, const hiz_pyramid_info *info, uint32_t precision,
                   uint32_t reason)
{
    const hiz_conventions *conventions = &w->view.conventions;
    const placed_box *placed = &w->given[index];
    const engine *host = &w->view.host;
    printf("HIZ_TEST_SEED=%" PRIu64 ": box %u of family %d has reason %u, but %s sees it; exactly, "
           "its clearance is %g\n",
           w->seed, index, w->families[index], reason,
           seen_at(w, precision)[index] == EXACT_GEOMETRY ? "exact geometry" : "the rasteriser",
           exact_clearance(&w->view, &w->depth, &w->boxes[index]));
    printf("    kind %u, precision %u, levels %u to %u, %ux%u, format 0x%04x, depth %u, clip %u, "
           "flags %u, range %g to %g, origin %.17g %.17g %.17g\n",
           info->kind, precision, info->first_level, info->last_level, info->width, info->height,
           w->format, conventions->depth, conventions->clip, conventions->flags,
           conventions->depth_range[0], conventions->depth_range[1], w->view.origin[0],
           w->view.origin[1], w->view.origin[2]);
    printf("    grouping %d, subtraction %d, in %s, margin %.9g, encoding %u from %.9g to %.9g, "
           "in stages %u\n",
           host->grouping, host->subtraction, host->multiplies_doubles ? "doubles" : "floats",
           w->margin, conventions->encoding, conventions->encoding_range[0],
           conventions->encoding_range[1], host->encodes);
    print_floats("matrix", w->view.world_to_clip.m, 16);
    print_floats("min", placed->bounds.min, 3);
    print_floats("max", placed->bounds.max, 3);
    if (w->view.traits & ORIENTED)
        print_floats("transform", placed->transform.m, 16);
}

static void check_query(const world *w, hiz_pyramid *pyramid, const hiz_objects *objects,
                        uint32_t precision, counters *sum)
{
    const hiz_pyramid_info info = pyramid_info(pyramid);
    const uint32_t *reasons = query_words(
        pyramid, (hiz_query_desc){.precision = precision, .objects = objects, .margin = w->margin},
        w->count, HIZ_RESULT_REASON);
    const bool is_exact = precision == HIZ_PRECISION_EXACT;
    uint32_t *seen = seen_at(w, precision);
    for (uint32_t i = 0; i < w->count; i++) {
        assert_in_range(reasons[i], HIZ_REASON_VISIBLE,
                        is_exact ? HIZ_REASON_TOO_SMALL : HIZ_REASON_OUTSIDE);
        if (seen[i] == RASTERISER && reasons[i] != HIZ_REASON_VISIBLE) {
            seen[i] = ask_rasteriser_again(w, i, precision);
            sum->strays[is_exact] += seen[i] == NOBODY;
        }
        if (!seen[i] && w->families[i] == PLAIN && i < w->judged)
            sum->unseen[info.kind - 1][precision - 1][reasons[i]]++;
        if (seen[i] && reasons[i] != HIZ_REASON_VISIBLE && sum->wrong++ < MAX_REPORTS)
            report(w, i, &info, precision, reasons[i]);
    }
}

/* The rasteriser's second check would excuse every fault if it never saw anything, so it must also
 * confirm undisputed boxes. They come from several worlds, because one world may show nothing but
 * stray fragments, as when its matrix flattens everything into a line. */
static void ask_about_controls(uint64_t seed, uint32_t traits, uint32_t boxes, uint64_t wanted)
{
    uint64_t controls = 0, confirmed = 0;
    for (uint64_t worlds = 0; controls < wanted; worlds++) {
        assert_true(worlds < wanted);
        const world w = make_world(seed + worlds, traits, boxes);
        for (uint32_t i = 0, asked = 0; i < w.count && asked < CONTROLS_PER_WORLD; i++)
            if (w.seen[i] == RASTERISER) {
                asked++;
                const uint32_t precision =
                    controls++ % 2 ? HIZ_PRECISION_EXACT : HIZ_PRECISION_TIGHT;
                confirmed += ask_rasteriser_again(&w, i, precision) == RASTERISER_CONFIRMED;
            }
        release_since(0);
    }
    assert_in_range(confirmed, controls * 9 / 10 + 1, controls);
}

static void try_world(world *w, counters *sum)
{
    look_inside_unseen_boxes(w);
    const hiz_array bounds =
        *HIZ_DESC(hiz_array, .stride = sizeof(placed_box),
                  .buffer = make_buffer(w->given, w->count * sizeof *w->given));
    hiz_array transforms = bounds;
    transforms.offset = offsetof(placed_box, transform);
    hiz_objects objects = *HIZ_DESC(hiz_objects, .count = w->count, .bounds = &bounds,
                                    .shape = w->view.traits & SPHERES ? HIZ_SHAPE_SPHERE : 0);
    if (w->view.traits & ORIENTED) {
        objects.transforms = &transforms;
        objects.transform_layout = HIZ_TRANSFORM_4X4_COLUMN_MAJOR;
    }
    if (w->view.traits & ALL_DOUBLES) {
        dmat4 *doubles = scratch(w->count, sizeof *doubles);
        for (uint32_t i = 0; i < w->count; i++)
            doubles[i] = transform_doubles(&w->view, &w->given[i]);
        transforms = *HIZ_DESC(hiz_array, .memory = doubles);
        objects.transform_layout = HIZ_TRANSFORM_4X4_ROW_MAJOR;
        objects.flags = HIZ_OBJECTS_DOUBLE_TRANSFORMS;
    }

    for (uint32_t kind = 1; kind <= KINDS; kind++) {
        hiz_pyramid *pyramid = build_pyramid(w, kind);
        for (uint32_t precision = 1; precision <= PRECISIONS; precision++)
            check_query(w, pyramid, &objects, precision, sum);
    }
    sum->boxes += w->count;
    for (uint32_t i = 0; i < w->count; i++)
        sum->seen += w->seen[i] != 0;
}

/* `floors` has a percentage for each precision. Of the plain boxes that are in the frustum but not
 * visible, at least that share must be hidden. */
static void try_worlds(uint32_t traits, const uint32_t floors[PRECISIONS])
{
    const uint64_t worlds = environment_number("HIZ_TEST_WORLDS", 48);
    const uint64_t boxes = environment_number("HIZ_TEST_BOXES", 1000);
    const uint64_t first_seed = environment_number("HIZ_TEST_SEED", 1);
    assert_in_range(boxes, MAX_OCCLUDERS, 1 << 24);

    counters sum = {0};
    for (uint64_t i = 0; i < worlds; i++) {
        world w = make_world(first_seed + i, traits, (uint32_t)boxes);
        try_world(&w, &sum);
        release_since(0);
    }

    printf("%" PRIu64 " boxes: %" PRIu64 " visible, %" PRIu64 " wrongly hidden, %" PRIu64
           " shown only by stray fragments (%" PRIu64 " at EXACT); of the unseen, hid",
           sum.boxes, sum.seen, sum.wrong, sum.strays[0], sum.strays[1]);
    bool tight_enough = true;
    for (int i = 0; i < KINDS * PRECISIONS; i++) {
        const uint64_t *unseen = sum.unseen[i / PRECISIONS][i % PRECISIONS];
        const uint64_t hidden = unseen[HIZ_REASON_OCCLUDED] + unseen[HIZ_REASON_TOO_SMALL];
        const double share = 100.0 * hidden / (hidden + unseen[HIZ_REASON_VISIBLE]);
        printf("%s %.0f%%", i == 0 ? " Hi-Z" : i == PRECISIONS ? ", N-buffer" : "", share);
        tight_enough &= share >= floors[i % PRECISIONS];
    }
    printf("\n");
    assert_int_equal(sum.wrong, 0);
    assert_true(tight_enough);
    assert_true(sum.seen > sum.boxes / 10);
    /* The controls of these cameras are slow, and another test has asked about them. */
    if (traits & (ALL_DOUBLES | DOUBLE_MATRIX))
        assert_true(sum.strays[0] + sum.strays[1] <= sum.boxes / 2000);
    else
        ask_about_controls(first_seed, traits, (uint32_t)boxes,
                           worlds > LEAST_CONTROLS ? worlds : LEAST_CONTROLS);
}

static void it_holds_under_every_convention(void **state)
{
    (void)state;
    try_worlds(0, (uint32_t[]){68, 77, 86, 92});
}

static void it_holds_with_multisampling(void **state)
{
    (void)state;
    try_worlds(MULTISAMPLED, (uint32_t[]){60, 72, 82, 82});
}

static void it_holds_for_oriented_boxes(void **state)
{
    (void)state;
    try_worlds(ORIENTED, (uint32_t[]){70, 78, 86, 92});
}

static void it_holds_far_from_the_origin(void **state)
{
    (void)state;
    try_worlds(FAR_AWAY, (uint32_t[]){66, 74, 82, 84});
}

static void it_holds_for_singular_and_odd_matrices(void **state)
{
    (void)state;
    try_worlds(ODD_MATRIX, (uint32_t[]){55, 60, 68, 82});
}

static void it_holds_however_engines_multiply(void **state)
{
    (void)state;
    try_worlds(ANY_ENGINE, (uint32_t[]){65, 74, 84, 91});
}

static void it_holds_for_engines_far_from_the_origin(void **state)
{
    (void)state;
    try_worlds(ANY_ENGINE | FAR_AWAY, (uint32_t[]){62, 70, 78, 81});
}

/* The floors are no lower than for the same cameras at the origin. */
static void it_holds_as_tightly_for_doubles_out_to_6400_km(void **state)
{
    (void)state;
    try_worlds(ALL_DOUBLES | ANY_ENGINE, (uint32_t[]){68, 75, 85, 92});
}

static void it_holds_for_a_matrix_that_the_host_rounds_to_floats(void **state)
{
    (void)state;
    try_worlds(DOUBLE_MATRIX, (uint32_t[]){59, 67, 75, 79});
}

static void it_holds_for_nearly_affine_transforms(void **state)
{
    (void)state;
    try_worlds(ORIENTED | NEARLY_AFFINE, (uint32_t[]){58, 70, 83, 87});
}

static void it_holds_within_a_margin(void **state)
{
    (void)state;
    try_worlds(DISPLACED, (uint32_t[]){62, 70, 78, 82});
}

static void it_holds_for_logarithmic_and_linear_depth(void **state)
{
    (void)state;
    try_worlds(ENCODED, (uint32_t[]){66, 75, 85, 89});
}

static void it_holds_for_all_of_these_at_once(void **state)
{
    (void)state;
    try_worlds(ANY_ENGINE | FAR_AWAY | NEARLY_AFFINE | DISPLACED | ENCODED,
               (uint32_t[]){60, 68, 77, 79});
}

static void it_holds_for_spheres(void **state)
{
    (void)state;
    try_worlds(SPHERES, (uint32_t[]){66, 74, 86, 90});
}

static void it_holds_for_ellipsoids_under_odd_matrices(void **state)
{
    (void)state;
    try_worlds(SPHERES | ORIENTED | ODD_MATRIX | MULTISAMPLED, (uint32_t[]){35, 52, 60, 60});
}

static void it_holds_for_spheres_with_all_of_these_at_once(void **state)
{
    (void)state;
    try_worlds(SPHERES | ANY_ENGINE | FAR_AWAY | NEARLY_AFFINE | DISPLACED | ENCODED,
               (uint32_t[]){56, 65, 76, 77});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_holds_under_every_convention),
        TEST(it_holds_with_multisampling),
        TEST(it_holds_for_oriented_boxes),
        TEST(it_holds_far_from_the_origin),
        TEST(it_holds_for_singular_and_odd_matrices),
        TEST(it_holds_however_engines_multiply),
        TEST(it_holds_for_engines_far_from_the_origin),
        TEST(it_holds_as_tightly_for_doubles_out_to_6400_km),
        TEST(it_holds_for_a_matrix_that_the_host_rounds_to_floats),
        TEST(it_holds_for_nearly_affine_transforms),
        TEST(it_holds_within_a_margin),
        TEST(it_holds_for_logarithmic_and_linear_depth),
        TEST(it_holds_for_all_of_these_at_once),
        TEST(it_holds_for_spheres),
        TEST(it_holds_for_ellipsoids_under_odd_matrices),
        TEST(it_holds_for_spheres_with_all_of_these_at_once),
    };
    return RUN_TESTS(tests);
}
