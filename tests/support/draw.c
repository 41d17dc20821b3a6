#include "tests/support/draw.h"

#include "tests/support/gl.h"
#include "tests/support/vulkan/host_shaders.h"

extern const char test_box_vert[], test_encoded_frag[], test_clamped_frag[];

const matrix identity_matrix = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};

GLuint make_multisampled_texture(GLenum format, uint32_t width, uint32_t height, uint32_t layers)
{
    const GLenum target = layers ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE;
    const GLuint texture = make_texture();
    glBindTexture(target, texture);
    if (layers)
        glTexStorage3DMultisample(target, SAMPLES, format, width, height, layers, GL_TRUE);
    else
        glTexStorage2DMultisample(target, SAMPLES, format, width, height, GL_TRUE);
    glBindTexture(target, 0);
    return texture;
}

GLuint draw_into(GLenum target, GLuint name, GLenum format, uint32_t layer)
{
    const bool stencil = format == GL_DEPTH24_STENCIL8 || format == GL_DEPTH32F_STENCIL8;
    const GLenum attachment = stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
    const GLuint framebuffer = make_framebuffer();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (target == GL_RENDERBUFFER)
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, target, name);
    else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_2D_MULTISAMPLE)
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, target, name, 0);
    else
        glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment, name, 0, layer);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
    assert_int_equal(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    return framebuffer;
}

/* Compiles the program on first use. If `fragment` is NULL, `first` is a compute shader. */
static void use_program(GLuint *program, const char *const *first, const char *fragment)
{
    if (!*program) {
        const size_t mark = release_mark();
        *program = fragment ? make_program(make_shader(GL_VERTEX_SHADER, first),
                                           make_shader(GL_FRAGMENT_SHADER, TEXTS(fragment)))
                            : make_program(make_shader(GL_COMPUTE_SHADER, first), 0);
        keep_since(mark);
    }
    glUseProgram(*program);
}

static void bind_for_fetching(GLenum target, GLuint texture, GLenum min_filter)
{
    const GLuint sampler = make_sampler();
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, min_filter);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glActiveTexture(GL_TEXTURE0);
    glBindSampler(0, sampler);
    glBindTexture(target, texture);
}

static void begin_drawing(GLenum depth_function, bool write_depth)
{
    glBindVertexArray(make_vertex_array());
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(depth_function);
    glDepthMask(write_depth);
}

static const char image_vertex[] = "void main() {\n"
                                   "    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, "
                                   "gl_VertexID == 2 ? 3.0 : -1.0, 0.5, 1);\n"
                                   "}\n";
static const char image_fragment[] =
    "uniform sampler2D picture;\n"
    "uniform ivec2 corner;\n"
    "void main() { gl_FragDepth = texelFetch(picture, ivec2(gl_FragCoord.xy) - corner, 0).r; }\n";

void draw_image(image picture, uint32_t x, uint32_t y, uint32_t sample_mask)
{
    static GLuint program;
    use_program(&program, TEXTS(image_vertex), image_fragment);
    glUniform2i(glGetUniformLocation(program, "corner"), x, y);

    const size_t mark = release_mark();
    bind_for_fetching(GL_TEXTURE_2D,
                      make_depth_texture(GL_R32F, picture.width, picture.height, picture.depths),
                      GL_NEAREST);
    begin_drawing(GL_ALWAYS, true);
    glViewport(x, y, picture.width, picture.height);
    glEnable(GL_SAMPLE_MASK);
    glSampleMaski(0, sample_mask);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisable(GL_SAMPLE_MASK);
    release_since(mark);
}

static const char box_fragment[] = "layout(early_fragment_tests) in;\n"
                                   "layout(std430, binding = 0) buffer Seen { uint seen[]; };\n"
                                   "flat in int index;\n"
                                   "void main() { seen[index] = 1u; }\n";

static void box_attribute(GLuint location, GLint floats, size_t offset)
{
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, sizeof(placed_box), (void *)offset);
    glVertexAttribDivisor(location, 1);
    glEnableVertexAttribArray(location);
}

static void set_flag(GLuint name, const char *uniform, bool value)
{
    glUniform1i(glGetUniformLocation(name, uniform), value);
}

static void set_uniforms(GLuint name, const box_program *program)
{
    const hiz_conventions *conventions = program->conventions;
    glUniformMatrix4fv(glGetUniformLocation(name, "projection"), 1, GL_FALSE,
                       program->projection.m);
    glUniformMatrix4fv(glGetUniformLocation(name, "view"), 1, GL_FALSE, program->view.m);
    glUniform3fv(glGetUniformLocation(name, "eye"), 1, program->eye);
    glUniform2fv(glGetUniformLocation(name, "encoding_range"), 1, conventions->encoding_range);
    glUniform1f(glGetUniformLocation(name, "lowest_clip_z"),
                conventions->clip == HIZ_CLIP_ZERO_TO_ONE ? 0 : -1);
    set_flag(name, "multiplies_matrices_first", program->multiplies_matrices_first);
    set_flag(name, "encodes_vertices", program->encodes & ENCODES_VERTICES);
    set_flag(name, "encodes_fragments", program->encodes & ENCODES_FRAGMENTS);
    set_flag(name, "is_logarithmic", conventions->encoding == HIZ_ENCODING_LOG);
    set_flag(name, "is_reversed", conventions->depth == HIZ_DEPTH_REVERSED);
}

static void start_at_box(uint32_t first)
{
    const size_t start = first * sizeof(placed_box);
    box_attribute(0, 3, start + offsetof(placed_box, bounds.min));
    box_attribute(1, 3, start + offsetof(placed_box, bounds.max));
    for (GLuint column = 0; column < 4; column++)
        box_attribute(2 + column, 4,
                      start + offsetof(placed_box, transform) + column * sizeof(float[4]));
}

static void bind_boxes(GLuint name, const box_program *program, const placed_box *boxes,
                       uint32_t count, bool write_depth)
{
    set_uniforms(name, program);
    begin_drawing(program->conventions->depth == HIZ_DEPTH_REVERSED ? GL_GEQUAL : GL_LEQUAL,
                  write_depth);
    glBindBuffer(GL_ARRAY_BUFFER, make_buffer(boxes, count * sizeof *boxes));
    start_at_box(0);
}

/* A shader that writes depth runs before the depth test, so only a query can tell what passed. */
static uint32_t *draw_with_queries(uint32_t count)
{
    GLuint *queries = scratch(count, sizeof *queries);
    uint32_t *passed = scratch(count, sizeof *passed);
    glGenQueries(count, queries);
    for (uint32_t i = 0; i < count; i++) {
        start_at_box(i);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[i]);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 14, 1);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
    }
    for (uint32_t i = 0; i < count; i++)
        glGetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &passed[i]);
    glDeleteQueries(count, queries);
    return passed;
}

uint32_t *draw_boxes_with(const box_program *program, const placed_box *boxes, uint32_t count,
                          bool write_depth)
{
    static GLuint names[2];
    const bool encodes = program->encodes & ENCODES_FRAGMENTS;
    use_program(&names[encodes], TEXTS(test_box_vert), encodes ? test_encoded_frag : box_fragment);
    bind_boxes(names[encodes], program, boxes, count, write_depth);
    if (encodes)
        return draw_with_queries(count);

    const size_t bytes = count * sizeof(uint32_t);
    const GLuint seen = make_buffer(scratch(bytes, 1), bytes);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, seen);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 14, count);
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    return read_buffer(seen, 0, bytes);
}

uint32_t *draw_boxes(const placed_box *boxes, uint32_t count, const matrix *world_to_clip,
                     uint32_t depth, bool write_depth)
{
    const box_program program = {.projection = *world_to_clip,
                                 .view = identity_matrix,
                                 .conventions = conventions_for(depth)};
    return draw_boxes_with(&program, boxes, count, write_depth);
}

bool passes_without_strays(const box_program *program, const placed_box *placed, float snapping)
{
    static GLuint name;
    use_program(&name, TEXTS(test_box_vert), test_clamped_frag);
    bind_boxes(name, program, placed, 1, false);
    const hiz_conventions *conventions = program->conventions;
    const float *range = conventions->depth_range;
    const bool from_zero = conventions->clip == HIZ_CLIP_ZERO_TO_ONE;
    const float scale = (range[1] - range[0]) / (from_zero ? 1 : 2);
    glUniform2f(glGetUniformLocation(name, "to_window"), scale, range[0] + (from_zero ? 0 : scale));
    glUniform1f(glGetUniformLocation(name, "snapping"), snapping);
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    const float up = conventions->flags & HIZ_VIEW_FLIP_Y ? -1 : 1;
    glUniform4f(glGetUniformLocation(name, "viewport"), viewport[0] + viewport[2] / 2.0F,
                viewport[1] + viewport[3] / 2.0F, viewport[2] / 2.0F, up * viewport[3] / 2);

    glEnable(GL_SAMPLE_SHADING);
    glMinSampleShading(1);
    const bool passed = *draw_with_queries(1);
    glDisable(GL_SAMPLE_SHADING);
    return passed;
}

static const char read_compute[] =
    "layout(local_size_x = 8, local_size_y = 8) in;\n"
    "layout(std430, binding = 0) writeonly buffer Texels { float texels[]; };\n"
    "uniform highp SAMPLER source;\n"
    "uniform ivec2 size;\n"
    "uniform int level, first;\n"
    "void main() {\n"
    "    ivec3 p = ivec3(gl_GlobalInvocationID);\n"
    "    if (p.x < size.x && p.y < size.y)\n"
    "        texels[first + (p.z * size.y + p.y) * size.x + p.x] = texelFetch(source, AT).r;\n"
    "}\n";

static GLuint use_reader(GLenum target)
{
    static const char *const variants[] = {
        "#define SAMPLER sampler2D\n#define AT p.xy, level\n",
        "#define SAMPLER sampler2DArray\n#define AT p, level\n",
        "#define SAMPLER sampler2DMS\n#define AT p.xy, p.z\n",
        "#define SAMPLER sampler2DMSArray\n#define AT ivec3(p.xy, p.z / 4), p.z % 4\n"};
    _Static_assert(SAMPLES == 4, "the last variant has the count in its text");
    static GLuint programs[COUNT_OF(variants)];
    const int i = target == GL_TEXTURE_2D               ? 0
                  : target == GL_TEXTURE_2D_ARRAY       ? 1
                  : target == GL_TEXTURE_2D_MULTISAMPLE ? 2
                                                        : 3;
    use_program(&programs[i], TEXTS(variants[i], read_compute), NULL);
    return programs[i];
}

image *read_texture(GLenum target, GLuint texture, uint32_t width, uint32_t height, uint32_t layers,
                    uint32_t level_count)
{
    const GLuint program = use_reader(target);
    bind_for_fetching(target, texture, level_count > 1 ? GL_NEAREST_MIPMAP_NEAREST : GL_NEAREST);
    const GLuint buffer = make_buffer(NULL, 2 * sizeof(float) * width * height * layers);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);

    image *levels = scratch(level_count, sizeof *levels);
    size_t total = 0;
    for (uint32_t level = 0; level < level_count; level++) {
        glUniform2i(glGetUniformLocation(program, "size"), width, height);
        glUniform1i(glGetUniformLocation(program, "level"), level);
        glUniform1i(glGetUniformLocation(program, "first"), total);
        glDispatchCompute((width + 7) / 8, (height + 7) / 8, layers);
        levels[level] = (image){width, height * layers, NULL};
        total += (size_t)width * height * layers;
        width = width > 1 ? width / 2 : 1;
        height = height > 1 ? height / 2 : 1;
    }
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    float *texels = read_buffer(buffer, 0, total * sizeof(float));
    for (uint32_t level = 0; level < level_count; level++) {
        levels[level].depths = texels;
        texels += (size_t)levels[level].width * levels[level].height;
    }
    glBindSampler(0, 0);
    glBindTexture(target, 0);
    return levels;
}

image *read_mipmap(hiz_pyramid *pyramid, uint32_t width, uint32_t height)
{
    if (fixture.is_vulkan)
        return copy_mipmap(pyramid, width, height);
    const hiz_pyramid_info info = pyramid_info(pyramid);
    return read_texture(info.view_count > 1 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D,
                        info.mipmap_texture, width, height, info.view_count, info.mipmap_levels);
}
