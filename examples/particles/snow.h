/* Point sprites that live on the GPU, drawn with or without a test in the vertex shader. */
#ifndef EXAMPLES_PARTICLES_SNOW_H
#define EXAMPLES_PARTICLES_SNOW_H

#include "tools/scene.h"
#include "tools/target.h"

enum {
    SNOW_MAX_SIZE = 16,       /* pixels across a sprite */
    SNOW_MAX_COUNT = 8000000, /* their buffer fits the 128 MB that drivers allow a shader */
    SNOW_TEXTURE_UNIT = 1,    /* where the culling shader looks for the N-buffer: */
    SNOW_UNIFORM_BINDING = 0  /* pass both to hiz_pyramid_bind() */
};

typedef enum { SNOW_PLAIN, SNOW_CULLED, SNOW_MODES } snow_mode;

typedef struct {
    uint32_t count;
    vec3s sky;
    mat4s world_to_clip;
    GLuint sprites; /* a buffer of HIZ_SHAPE_SPRITE: position and size */
    GLuint vertex_array;
    GLuint fall, shade[SNOW_MODES], mark[SNOW_MODES];
} snow;

snow snow_create(uint32_t count, const scene *city);
void snow_destroy(snow *flakes);

/* Moves the flakes to that time, and sizes them by their distance from that camera. */
void snow_fall(snow *flakes, float seconds, mat4s world_to_clip, float least_size);

/* snow_begin() sets the state for blending flakes into the target, and snow_end() undoes it. */
void snow_begin(const snow *flakes, const render_target *target, snow_mode mode);
void snow_end(void);

/* Draws every flake, between snow_begin() and snow_end(). */
void snow_draw(const snow *flakes, const render_target *target, snow_mode mode);

/* Counts of the sprites, found by rasterising them. Sprites that are off the screen are left
 * out. */
typedef struct {
    uint32_t visible, wrongly_culled; /* with a fragment that passes the depth test */
    uint32_t hidden, culled;          /* with fragments that all fail it */
} snow_counts;
snow_counts snow_count_sprites(const snow *flakes, const render_target *target);

#endif
