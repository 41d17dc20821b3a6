#include "bench/kept.h"

extern const char bench_encoded_ids_frag[], bench_encoded_box_test_frag[];

/* The locations in encoded_depth.glsl. */
enum { IS_LOGARITHMIC = 2, ENCODING_RANGE };

static void replace_program(GLuint *program, const char *fragment)
{
    glDeleteProgram(*program);
    *program = gpu_program(tools_scene_vert, fragment);
}

static void set_encoding(GLuint program, const hiz_conventions *conventions)
{
    glProgramUniform1i(program, IS_LOGARITHMIC, conventions->encoding == HIZ_ENCODING_LOG);
    glProgramUniform2fv(program, ENCODING_RANGE, 1, conventions->encoding_range);
}

static void measure_encoding(bench *b, workload *w, const char *name, uint32_t encoding)
{
    hiz_conventions conventions = camera_conventions;
    conventions.encoding = encoding;
    kept_sums sums = {name, .conventions = &conventions};
    for (uint32_t view = 0; view < w->world->view_count; view++) {
        conventions.encoding_range[0] = w->world->views[view].near;
        conventions.encoding_range[1] = w->world->views[view].far;
        set_encoding(w->painter.programs[PASS_IDS], &conventions);
        set_encoding(w->painter.box_test, &conventions);
        workload_look(w, view);
        kept_add_view(b, w, NULL, &sums);
    }
    kept_report(b, &sums);
}

static void measure(bench *b, workload *w)
{
    replace_program(&w->painter.programs[PASS_IDS], bench_encoded_ids_frag);
    replace_program(&w->painter.box_test, bench_encoded_box_test_frag);
    measure_encoding(b, w, "logarithmic depth", HIZ_ENCODING_LOG);
    measure_encoding(b, w, "linear depth", HIZ_ENCODING_LINEAR);
}

static void run(bench *b)
{
    report_note("boxes are summed over the views; depth runs from the near plane to the far one");
    for_each_scene(b, measure);
}

const section section_encodings = {"encodings", "boxes that TIGHT keeps under other depth",
                                   .run = run};
