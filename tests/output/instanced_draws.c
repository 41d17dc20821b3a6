/* Drawing the batches of both phases gives the same depth as drawing everything. */
#include "tests/support/town/checks.h"

enum { SIZE = 128, FRAMES = 4 };

static const char vertex_shader[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in uint attribute_instance;\n"
    "layout(std430, binding = 0) readonly buffer Transforms { mat4 transforms[]; };\n"
    "layout(std430, binding = 1) readonly buffer Instances { uint instances[]; };\n"
    "layout(std430, binding = 2) readonly buffer Bases { uint bases[]; };\n"
    "uniform mat4 camera;\n"
    "uniform int guards, command;\n"
    "void main() {\n"
    "    uint instance = attribute_instance;\n"
    "    if (command >= 0)\n"
    "        instance = instances[guards + int(bases[guards + command]) + gl_InstanceID];\n"
    "    gl_Position = camera * (transforms[instance] * vec4(position, 1));\n"
    "}\n";

typedef struct {
    const town *town;
    GLuint program, depth;
} renderer;

/* A part is drawn as its box. A coarser level is a smaller one, so a wrong level shows. */
static box box_of(const town *t, uint32_t part)
{
    if (t->options.has_clusters)
        return t->cluster_boxes[part];
    uint32_t mesh = 0;
    while (part >= t->level_ranges[mesh].first + t->level_ranges[mesh].count)
        mesh++;
    box bounds = t->mesh_boxes[mesh];
    bounds.max[0] -= 0.25F * (part - t->level_ranges[mesh].first);
    return bounds;
}

static void bind_geometry(const town *t)
{
    const uint32_t count = part_count(t) * PART_VERTICES;
    float(*positions)[3] = scratch(count, sizeof *positions);
    uint32_t *indices = scratch(count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        const box bounds = box_of(t, i / PART_VERTICES);
        const uint32_t face = i % PART_VERTICES / 6, corner = WORDS(0, 1, 2, 2, 1, 3)[i % 6];
        const uint32_t is_high[] = {face / 3, corner % 2, corner / 2};
        for (uint32_t k = 0, axis = face % 3; k < 3; k++, axis = (axis + 1) % 3)
            positions[i][axis] = is_high[k] ? bounds.max[axis] : bounds.min[axis];
        indices[i] = i;
    }
    glBindVertexArray(make_vertex_array());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, make_buffer(indices, count * sizeof *indices));
    glBindBuffer(GL_ARRAY_BUFFER, make_buffer(positions, count * sizeof *positions));
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glVertexAttribDivisor(1, 1);
    glEnableVertexAttribArray(1);
}

static renderer make_renderer(const town *t)
{
    const renderer r = {t,
                        make_program(make_shader(GL_VERTEX_SHADER, TEXTS(vertex_shader)),
                                     make_shader(GL_FRAGMENT_SHADER, TEXTS("void main() {}"))),
                        make_depth_texture(GL_DEPTH_COMPONENT32F, SIZE, SIZE, NULL)};
    draw_into(GL_TEXTURE_2D, r.depth, GL_DEPTH_COMPONENT32F, 0);
    glViewport(0, 0, SIZE, SIZE);
    glEnable(GL_DEPTH_TEST);
    bind_geometry(t);
    return r;
}

static void set_integer(const renderer *r, const char *name, int value)
{
    glUniform1i(glGetUniformLocation(r->program, name), value);
}

static void start_picture(const renderer *r, const matrix *camera)
{
    glUseProgram(r->program);
    glUniformMatrix4fv(glGetUniformLocation(r->program, "camera"), 1, GL_FALSE, camera->m);
    set_integer(r, "guards", GUARD_COUNT);
    set_integer(r, "command", -1);
    for (GLuint binding = 0; binding < 3; binding++)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, r->town->objects.transforms->buffer);
    glClearBufferfv(GL_DEPTH, 0, FLOATS(1));
}

static const float *finish_picture(const renderer *r)
{
    return read_texture(GL_TEXTURE_2D, r->depth, SIZE, SIZE, 1, 1)->depths;
}

static void take_instances_from(GLuint buffer, size_t offset)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribIPointer(1, 1, GL_UNSIGNED_INT, 0, (void *)offset);
}

static void draw_everything(const renderer *r, pair_set all)
{
    uint32_t *instances = scratch(all.count, sizeof *instances);
    const GLuint buffer = make_buffer(NULL, all.count * sizeof *instances);
    for (uint32_t part = 0, end = 0; part < part_count(r->town); part++) {
        const uint32_t first = end;
        for (uint32_t i = 0; i < all.count; i++)
            if (all.pairs[i].part == part)
                instances[end++] = all.pairs[i].instance;
        write_buffer(buffer, 4 * first, instances + first, 4 * (end - first));
        take_instances_from(buffer, 4 * first);
        glDrawArraysInstanced(GL_TRIANGLES, part * PART_VERTICES, PART_VERTICES, end - first);
    }
}

/* Not every driver can take a count from a buffer, so only that is read back. */
static void draw_batches(const renderer *r, const batch_set *out)
{
    const batch_set_options *o = &out->options;
    const hiz_array *instances = &out->instances.array;
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, out->commands.array.buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, instances->buffer);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, out->bases.array.buffer);
    const uint32_t count = o->is_compacted ? *read_guarded(&out->counts) : part_count(r->town);
    for (uint32_t slot = 0; slot < count; slot++) {
        const uint32_t first = o->range_length ? out->instance_ranges[slot].first : 0;
        const size_t command = out->commands.array.offset + 4 * slot * o->command_words;
        take_instances_from(instances->buffer, instances->offset + 4 * first);
        set_integer(r, "command", o->has_bases ? (int)slot : -1);
        if (o->command_words == 4)
            glDrawArraysIndirect(GL_TRIANGLES, (void *)command);
        else
            glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, (void *)command);
    }
}

/* The instances are enlarged and crowded, so that they hide one another. */
static town *make_crowded_town(town_options options)
{
    options.count = 200;
    options.most_clusters = 30;
    town *t = make_town(options);
    for (uint32_t i = 0; i < 14 * t->objects.count; i++)
        t->transforms[i / 14].m[i % 14] *= i % 14 < 12 ? 2 : 0.3F;
    return t;
}

static void assert_same_depth(town_options options, batch_set_options form)
{
    const size_t mark = release_mark();
    town *t = make_crowded_town(options);
    const town_query query = {make_pyramid((hiz_pyramid_desc){.width = SIZE, .height = SIZE}),
                              .desc = {.precision = HIZ_PRECISION_FAST, .history = make_history()}};
    if (is_refused(&query, make_batch_set(t, form)))
        return;
    const renderer r = make_renderer(t);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        const matrix camera = town_camera(frame / 2);
        t->lod.eye[2] = -3.0F * frame;
        t->transforms[frame] = random_placement(&(rng){frame});
        upload_town(t);
        const batch_set *early = make_batch_set(t, form), *late = make_batch_set(t, form);
        start_picture(&r, &camera);
        assert_ok(run_replay(&query, &t->objects, &early->outputs));
        draw_batches(&r, early);
        rebuild_from_source(query.pyramid, HIZ_DESC(hiz_depth_source, .name = r.depth), &camera);
        assert_ok(run_query(&query, &t->objects, &late->outputs));
        draw_batches(&r, late);
        const float *culled = finish_picture(&r);

        const pair_set all = placed_parts(t, reference_levels(t));
        start_picture(&r, &camera);
        draw_everything(&r, all);
        assert_memory_equal(culled, finish_picture(&r), sizeof(float) * SIZE * SIZE);
        assert_true(
            reference_extreme((image){SIZE, SIZE, (float *)culled}, false, 0, 0, SIZE, SIZE) < 1);
        if (frame == FRAMES - 1)
            assert_in_range(disjoint_union(read_drawn(early), read_drawn(late)).count, 1,
                            all.count * 3 / 4);
    }
    release_since(mark);
}

static void assert_same_depth_of_every_town(batch_set_options form)
{
    assert_same_depth((town_options){.seed = 1}, form);
    assert_same_depth((town_options){.seed = 2, .has_levels = true}, form);
    assert_same_depth((town_options){.seed = 3, .has_levels = true, .has_clusters = true}, form);
}

/* OpenGL ES has no baseInstance, so there the bases take its place. */
static void commands_draw_from_their_base_instance(void **state)
{
    (void)state;
    assert_same_depth_of_every_town((batch_set_options){.has_bases = fixture.options.es});
    assert_same_depth_of_every_town((batch_set_options){
        .has_bases = fixture.options.es, .is_compacted = true, .command_words = 4});
}

static void a_vertex_shader_adds_the_bases(void **state)
{
    (void)state;
    assert_same_depth_of_every_town((batch_set_options){.has_bases = true, .command_words = 8});
}

static void an_attribute_points_at_each_fixed_range(void **state)
{
    (void)state;
    assert_same_depth_of_every_town((batch_set_options){.range_length = 100});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(commands_draw_from_their_base_instance),
        TEST(a_vertex_shader_adds_the_bases),
        TEST(an_attribute_points_at_each_fixed_range),
    };
    return RUN_TESTS(tests);
}
