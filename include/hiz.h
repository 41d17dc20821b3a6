/* libhiz: conservative GPU occlusion culling. SPDX-License-Identifier: MIT
 *
 * The promise: a box is reported hidden only if nothing inside the solid box, drawn with the
 * pyramid's matrix into the pyramid's viewport, could pass the depth test at any sample. Ties
 * pass and rounding is allowed for. Doubt means visible: NaN or infinite bounds, min above max,
 * a pyramid never built or invalidated, a failed rebuild. Options marked APPROXIMATE are exempt.
 *
 * Rules for every call, on OpenGL; hiz_vulkan.h has those that differ on Vulkan:
 * - The GL context that the hiz_context was created in is current, on one thread at a time.
 * - It returns HIZ_OK, or a status with a message in hiz_context_message(). A refused call writes
 *   no output. A null handle gives HIZ_ERROR_INVALID and no message.
 * - Descriptors start with struct_size and grow only at the end. A missing tail reads as zero. An
 *   unknown tail that is not zero is refused, and so is a size that ends inside a field. Zero means
 *   default unless a field is "required".
 * - Nothing that a descriptor points to is needed after the call returns.
 * - GL state is put back, and outputs are behind the memory barriers that their readers need. A
 *   host that wrote an input from a shader issues that barrier itself. Active transform feedback
 *   is paused and resumed. On NVIDIA's driver, the host's buffers stay on storage bindings from 48
 *   up that the host has left empty: only then does that driver order updates after the call.
 * - A call's writes wait for the host's earlier draws, and the host may update its buffers and
 *   textures as soon as the call returns.
 * - Conditional rendering may drop a call's GPU work. Its outputs then stay as they were, its
 *   ticket reads as all visible, and later calls are not affected.
 * - No GL error is raised or swallowed, except the driver's own GL_OUT_OF_MEMORY and, without
 *   direct state access, the one for a texture whose target is not the stated kind.
 */
#ifndef HIZ_H
#define HIZ_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In C, a pointer to a descriptor: HIZ_DESC(hiz_array, .buffer = boxes). It lives only until the
 * end of the enclosing block, which may be the body of an `if` or a loop. */
#define HIZ_DESC(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})

/* ---- Version and status ---------------------------------------------------------------------- */

#define HIZ_VERSION_MAJOR 1
#define HIZ_VERSION_MINOR 1
#define HIZ_VERSION_PATCH 0
#define HIZ_MAKE_VERSION(major, minor, patch) ((major)*1000000U + (minor)*1000U + (patch))
#define HIZ_VERSION HIZ_MAKE_VERSION(HIZ_VERSION_MAJOR, HIZ_VERSION_MINOR, HIZ_VERSION_PATCH)

/* The HIZ_VERSION that the running library was built with. */
uint32_t hiz_version(void);

typedef int32_t hiz_status;
enum {
    HIZ_OK = 0,
    HIZ_ERROR_INVALID = 1,     /* an argument is wrong */
    HIZ_ERROR_UNSUPPORTED = 2, /* this driver, or this version of libhiz, cannot do it */
    HIZ_ERROR_LIMIT = 3,       /* a size or count is past a limit here or in hiz_capabilities */
    HIZ_ERROR_MEMORY = 4,      /* an allocation failed, on the CPU or the GPU */
    HIZ_ERROR_HOST_STATE = 5,  /* the host's GL state could not be put back, so it was left alone */
    HIZ_ERROR_DRIVER = 6,      /* the driver rejected a shader or gave a wrong answer */
    HIZ_ERROR_LOST = 7,        /* the context was abandoned, or its Vulkan device is lost */
    HIZ_FULL = 8,              /* every slot of the read-back ring awaits collection */
    HIZ_PENDING = 9,           /* the oldest ticket is not ready yet */
    HIZ_EMPTY = 10,            /* no ticket is outstanding */
    HIZ_ERROR_MISMATCH = 11    /* hiz_pyramid_check(): the depth does not fit the objects */
};

/* The constant's name, such as "HIZ_ERROR_LIMIT"; never NULL. */
const char *hiz_status_name(hiz_status status);

typedef struct hiz_context hiz_context;
typedef struct hiz_pyramid hiz_pyramid;
typedef struct hiz_hierarchy hiz_hierarchy;
typedef struct hiz_history hiz_history;
typedef struct hiz_readback hiz_readback;
typedef struct hiz_litmap hiz_litmap;

/* ---- Context --------------------------------------------------------------------------------- */

/* eglGetProcAddress, glfwGetProcAddress and their like. It must also find OpenGL 1.1 functions,
 * except on Windows. There it may be wglGetProcAddress behind a cast, stdcall or not. */
typedef void (*hiz_proc)(void);
typedef hiz_proc (*hiz_get_proc_address)(const char *name);

enum { HIZ_LOG_ERROR = 1, HIZ_LOG_INFO = 2 };
typedef void (*hiz_log)(void *user, uint32_t level, const char *message);

/* Fast paths that are used where the driver has them. Results are the same without them. */
enum { HIZ_FEATURE_SUBGROUPS = 1, HIZ_FEATURE_IMAGE_ATOMICS = 2 };

enum {
    /* Skips saving and restoring bindings. A call may then change the current program, the active
     * texture, texture and sampler unit 0, image units 0 to 7, uniform buffer binding 0, storage
     * buffer bindings 0 to 5, and the generic uniform, storage and copy-write buffer bindings. */
    HIZ_CONTEXT_NO_STATE_RESTORE = 1
};

typedef struct hiz_context_desc {
    uint32_t struct_size;
    uint32_t flags;                        /* HIZ_CONTEXT_* */
    hiz_get_proc_address get_proc_address; /* required */
    hiz_log log;                           /* hears every error, and each shader compile */
    void *log_user;
    char *message;              /* receives the reason if creation fails */
    uint32_t message_size;      /* bytes at `message`, with the terminator */
    uint32_t disabled_features; /* HIZ_FEATURE_* */
} hiz_context_desc;

/* Joins the current GL context: OpenGL 4.3, OpenGL ES 3.1, or OpenGL 3.3 with the extensions that
 * amount to 4.3's compute. Like every create call, it sets the handle to NULL on failure. */
hiz_status hiz_context_create(const hiz_context_desc *desc, hiz_context **context);

/* Like every destroy call, it accepts NULL. Handles may be destroyed in any order: those made
 * from a context keep working until they are destroyed themselves. */
void hiz_context_destroy(hiz_context *context);

/* Call this when the GL context or the Vulkan device is lost or gone. libhiz never calls it again:
 * destroy calls free CPU memory only, on any thread, and other calls return HIZ_ERROR_LOST. */
void hiz_context_abandon(hiz_context *context);

/* Why the last failed call failed, naming the field and the fix. Valid until the next failure;
 * never NULL. */
const char *hiz_context_message(const hiz_context *context);

typedef struct hiz_capabilities {
    uint32_t struct_size;
    uint32_t gl_version; /* 43 for 4.3; 0 on Vulkan */
    uint32_t is_es;
    uint32_t features;    /* HIZ_FEATURE_* in use */
    uint32_t max_size;    /* of a pyramid's width and height */
    uint32_t max_views;   /* of one pyramid or litmap */
    uint32_t max_objects; /* of one query */
    /* Below 5, compacted draws are refused, and so are indexed transforms with a live count, meshes
     * or a subset. Below 8, so are levels of detail, clusters and compacted batches. */
    uint32_t max_storage_blocks;
    /* Bounds the arrays that are reached at random: a compacted list, an indexed table, transforms
     * with clusters, a hierarchy at 28 bytes for each object, and the library's own memory for
     * instances: up to 20 bytes for each, and 8 for each of hiz_clusters.capacity. Other arrays may
     * be any size. */
    uint64_t max_storage_block_bytes;
    uint32_t reads_multisampled_framebuffers; /* and renderbuffers; 2D textures always work */
    uint32_t reads_multisampled_arrays;
    uint32_t reads_cube_map_arrays;
    uint32_t max_stride; /* of an hiz_array, in bytes */
} hiz_capabilities;

/* What this driver allows. The host sets `struct_size`, as for every struct that a call fills. */
hiz_status hiz_context_get_capabilities(hiz_context *context, hiz_capabilities *capabilities);

/* Culls against small, known depth images of each format, and checks the answers. Waits for the
 * GPU, so call it at start-up. On HIZ_ERROR_DRIVER, run without culling. */
hiz_status hiz_context_self_test(hiz_context *context);

/* ---- Conventions ----------------------------------------------------------------------------- */

enum {
    HIZ_DEPTH_STANDARD = 1, /* smaller window depth is nearer: GL_LESS or GL_LEQUAL */
    HIZ_DEPTH_REVERSED = 2  /* greater window depth is nearer: GL_GREATER or GL_GEQUAL */
};
enum {
    HIZ_CLIP_NEG_ONE_TO_ONE = 1, /* OpenGL's default */
    HIZ_CLIP_ZERO_TO_ONE = 2     /* glClipControl(..., GL_ZERO_TO_ONE) */
};
/* How 16 floats lie in memory, for clip = M * point. */
enum {
    HIZ_MATRIX_COLUMN_MAJOR = 1, /* translation in elements 12, 13 and 14 */
    HIZ_MATRIX_ROW_MAJOR = 2     /* translation in elements 3, 7 and 11 */
};
enum {
    HIZ_VIEW_FLIP_Y = 1,      /* clip y = +1 lands in row 0, as with GL_UPPER_LEFT */
    HIZ_VIEW_DEPTH_CLAMP = 2, /* GL_DEPTH_CLAMP: the near and far planes do not clip */
    /* The depth test is meant to keep the surface that is farthest from the eye, as in a pass that
     * measures thickness. Otherwise a perspective matrix that runs against `depth` is refused. */
    HIZ_VIEW_KEEPS_FARTHEST = 4
};
/* How depth follows from clip z and w, where (a, b) is the encoding_range. The last two need a
 * perspective matrix and the default depth_range. A host may also write them to clip z, so the near
 * plane then culls nothing, and the far plane only what also lies past a and b. */
enum {
    HIZ_ENCODING_DEFAULT = 0,   /* HIZ_ENCODING_PROJECTED */
    HIZ_ENCODING_PROJECTED = 1, /* z / w, as the rasteriser computes it */
    /* log2(1 + w - a) / log2(1 + b - a), with a < b. For reversed depth, one minus that. */
    HIZ_ENCODING_LOG = 2,
    /* (w - a) / (b - a), with a < b; for reversed depth, a > b. Standard depth may pass 1 in R32F
     * or memory without depth_bits, so (0, 1) means plain distances. */
    HIZ_ENCODING_LINEAR = 3
};

/* How the host draws. A wrong guess would hide visible things, so three fields have no default. */
typedef struct hiz_conventions {
    uint32_t struct_size;
    uint32_t depth;          /* HIZ_DEPTH_*, required */
    uint32_t clip;           /* HIZ_CLIP_*, required */
    uint32_t matrix_layout;  /* HIZ_MATRIX_*, required */
    uint32_t flags;          /* HIZ_VIEW_* */
    float depth_range[2];    /* the arguments of glDepthRange; both zero means 0 and 1 */
    uint32_t encoding;       /* HIZ_ENCODING_* */
    float encoding_range[2]; /* required with LOG and LINEAR */
} hiz_conventions;

/* ---- Depth sources --------------------------------------------------------------------------- */

/* Textures are read in place, at level 0, and hold depth (with or without stencil) or R32F.
 * Renderbuffers and framebuffers are copied first. Every sample of a pixel counts. */
enum {
    HIZ_SOURCE_DEFAULT = 0, /* HIZ_SOURCE_TEXTURE_2D */
    HIZ_SOURCE_TEXTURE_2D = 1,
    HIZ_SOURCE_TEXTURE_2D_ARRAY = 2,
    HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE = 3,
    HIZ_SOURCE_TEXTURE_2D_MULTISAMPLE_ARRAY = 4,
    HIZ_SOURCE_TEXTURE_CUBE_MAP = 5,       /* a layer is a face, in GL's order from +X */
    HIZ_SOURCE_TEXTURE_CUBE_MAP_ARRAY = 6, /* a layer is 6 * cube + face */
    HIZ_SOURCE_RENDERBUFFER = 7,
    HIZ_SOURCE_FRAMEBUFFER = 8, /* its depth attachment; name 0 is the window */
    HIZ_SOURCE_MEMORY = 9       /* floats, row 0 first; one image after another for several views */
};

/* Window depth. Values are clamped to the encoding's range, and NaN counts as far. */
typedef struct hiz_depth_source {
    uint32_t struct_size;
    uint32_t kind; /* HIZ_SOURCE_* */
    const float *memory;
    uint32_t name;      /* of the texture, renderbuffer or framebuffer */
    uint32_t layer;     /* view v reads layer + v */
    uint32_t row_bytes; /* from one row of `memory` to the next; default 4 * the viewport's width */
    /* 16, 24 or 32 (float): the precision that depth was tested at, if it was copied into floats
     * since; 11 if it was rounded to half floats on the way. The default follows the source. */
    uint32_t depth_bits;
    /* x, y, width, height, as given to glViewport. All zero means the whole source. Either way a
     * pyramid must have that size. Where GL cannot tell the source's size (memory, framebuffers),
     * all zero means the pyramid's size, and the host answers for the source being that large. */
    uint32_t viewport[4];
    /* On Vulkan, these take the place of `name`: a VkImageView of the kind's type, with the depth
     * aspect alone and its red component unswizzled, and what Vulkan cannot be asked about it. */
    uint64_t vulkan_view;
    uint32_t vulkan_layout;               /* VkImageLayout, required */
    uint32_t vulkan_format;               /* VkFormat, required */
    uint32_t vulkan_width, vulkan_height; /* of the view's first level, required */
    uint32_t vulkan_layers;               /* of the view; default 1, or 6 for a cube */
    uint32_t vulkan_samples;              /* required for the multisampled kinds */
} hiz_depth_source;

/* ---- Pyramid --------------------------------------------------------------------------------- */

enum {
    HIZ_KIND_DEFAULT = 0, /* HIZ_KIND_HIZ */
    /* Texel (x, y) of level L covers the 2^L x 2^L pixels from (x * 2^L, y * 2^L). */
    HIZ_KIND_HIZ = 1,
    /* Texel (x, y) of level L covers the 2^L x 2^L pixels from (x, y) * block_size. */
    HIZ_KIND_NBUFFER = 2
};
enum {
    HIZ_EXTREME_DEFAULT = 0, /* HIZ_EXTREME_FARTHEST */
    HIZ_EXTREME_FARTHEST = 1,
    HIZ_EXTREME_NEAREST = 2,
    HIZ_EXTREME_BOTH = 3
};
/* An ordinary R32F texture for the host's shaders: sizes halve, rounded down, and a level's last
 * row and column also cover the pixels left over. */
enum {
    HIZ_MIPMAP_NONE = 0,
    HIZ_MIPMAP_FULL_SIZE = 1, /* its level 0 is the depth itself */
    HIZ_MIPMAP_HALF_SIZE = 2  /* the same without that level */
};

typedef struct hiz_pyramid_desc {
    uint32_t struct_size;
    uint32_t kind;                      /* HIZ_KIND_* */
    const hiz_conventions *conventions; /* required */
    uint32_t width, height;             /* of the viewport, in pixels; required */
    uint32_t block_size; /* pixels across the finest texel: 1, 2 or 4; default 2, N-buffers 1 */
    uint32_t extremes;   /* HIZ_EXTREME_*; culling needs the farthest */
    uint32_t view_count; /* default 1 */
    /* N-buffers only: the largest square to build, in pixels, a power of two. The default spans
     * the image. Larger boxes are still answered conservatively. */
    uint32_t max_square;
    uint32_t mipmap;         /* HIZ_MIPMAP_*: each rebuild also fills that texture */
    uint32_t mipmap_extreme; /* one of `extremes`; default the farthest if it is held */
} hiz_pyramid_desc;

/* Everything is visible until the first rebuild. */
hiz_status hiz_pyramid_create(hiz_context *context, const hiz_pyramid_desc *desc,
                              hiz_pyramid **pyramid);
void hiz_pyramid_destroy(hiz_pyramid *pyramid);

/* A new size invalidates the pyramid and renames its mipmap texture. The same size does nothing.
 * On failure the pyramid is as it was. */
hiz_status hiz_pyramid_resize(hiz_pyramid *pyramid, uint32_t width, uint32_t height);

/* Everything is visible until the next rebuild. */
hiz_status hiz_pyramid_invalidate(hiz_pyramid *pyramid);

typedef struct hiz_pyramid_info {
    uint32_t struct_size;
    uint32_t kind;
    uint64_t memory_bytes; /* on the GPU, with the copy that some sources need */
    uint32_t width, height;
    uint32_t extremes;
    uint32_t view_count;
    uint32_t first_level, last_level; /* held, inclusive; 2^first_level is the block size */
    /* GL_TEXTURE_2D, or GL_TEXTURE_2D_ARRAY for several views; 0 without, and on Vulkan. The
     * pyramid owns it. */
    uint32_t mipmap_texture;
    uint32_t mipmap_levels;
} hiz_pyramid_info;

/* The pyramid as it is now, with its defaults filled in. */
hiz_status hiz_pyramid_get_info(hiz_pyramid *pyramid, hiz_pyramid_info *info);

typedef struct hiz_rebuild_desc {
    uint32_t struct_size;
    uint32_t flags;                 /* none yet */
    const hiz_depth_source *source; /* required */
    /* This or its doubles are required: 16 floats for each view, exactly as the depth was drawn,
     * jitter included. A matrix that is evidently transposed is refused. Where the objects'
     * transforms are model-view matrices, the "world" is eye space, and this is the projection. */
    const float *world_to_clip;
    /* For large worlds: 3 doubles, where the matrices take positions relative to this point.
     * Objects stay in world coordinates, and their rounding to floats there is allowed for. */
    const double *origin;
    /* With transforms in doubles too, this culls as tightly far from the world's origin as near it.
     * The host must then multiply the two before it rounds them to floats. A frustum_matrix and a
     * litmap's matrices are always floats, with an origin. */
    const double *world_to_clip_doubles;
} hiz_rebuild_desc;

/* Reads this frame's depth and remembers its matrices. A rebuild that fails invalidates the
 * pyramid; one that conditional rendering drops leaves the old depth with the old matrices. */
hiz_status hiz_pyramid_rebuild(hiz_pyramid *pyramid, const hiz_rebuild_desc *desc);

typedef struct hiz_level_desc {
    uint32_t struct_size;
    uint32_t level; /* first_level to last_level */
    /* Receives rows of window depth, row 0 first. With s = 2^level (for an N-buffer, s = the block
     * size) there are ceil(height / s) rows of ceil(width / s). */
    float *depths;
    uint64_t capacity; /* floats at `depths` */
    uint32_t extreme;  /* default the farthest if it is held */
    uint32_t view;
} hiz_level_desc;

/* For tests and debugging: waits for the GPU. Refused while the pyramid is not built. */
hiz_status hiz_pyramid_read_level(hiz_pyramid *pyramid, const hiz_level_desc *desc);

/* ---- Arrays and objects ---------------------------------------------------------------------- */

/* Elements in a buffer or, for inputs only, in CPU memory. Bytes between elements are left
 * alone, so an element may be a field of the host's own struct. */
typedef struct hiz_array {
    uint32_t struct_size;
    uint32_t stride;    /* bytes to the next element: a multiple of 4, to 8192; default packed */
    uint64_t offset;    /* bytes to the first element, a multiple of 4 */
    const void *memory; /* uploaded by each call; give this or `buffer` */
    uint32_t buffer;
    uint32_t flags; /* none yet */
    /* On Vulkan, these take the place of `buffer`: a VkBuffer, and its size in bytes. */
    uint64_t vulkan_buffer, vulkan_size;
} hiz_array;

/* An object's bounds are floats: a first part, and a second one `second_offset` bytes from it.
 * Both lie within one stride. */
enum {
    HIZ_SHAPE_DEFAULT = 0,       /* HIZ_SHAPE_MIN_MAX */
    HIZ_SHAPE_MIN_MAX = 1,       /* min xyz; max xyz */
    HIZ_SHAPE_CENTER_EXTENT = 2, /* centre xyz; half of the size, xyz */
    HIZ_SHAPE_SPHERE = 3,        /* centre xyz; radius. A transform may make it an ellipsoid. */
    HIZ_SHAPE_SPRITE = 4         /* position xyz; the side of a square about it, in pixels */
};
/* Object-to-world transforms, as floats. One that is not affine, to within rounding, makes its
 * object visible. */
enum {
    HIZ_TRANSFORM_4X4_COLUMN_MAJOR = 1,
    HIZ_TRANSFORM_4X4_ROW_MAJOR = 2,
    HIZ_TRANSFORM_3X4_COLUMN_MAJOR = 3, /* four columns of three */
    HIZ_TRANSFORM_3X4_ROW_MAJOR = 4     /* three rows of four */
};

enum { HIZ_OBJECTS_DOUBLE_TRANSFORMS = 1 /* the transforms are doubles, in CPU memory */ };

typedef struct hiz_meshes hiz_meshes;
typedef struct hiz_lod hiz_lod;
typedef struct hiz_index_list hiz_index_list;

/* As a mesh index, this marks a slot that holds no instance. */
#define HIZ_FREE_SLOT 0xffffffffU

typedef struct hiz_objects {
    uint32_t struct_size;
    uint32_t count;          /* may be 0 */
    const hiz_array *bounds; /* required; one for each object, or for each of the `meshes` */
    /* One for each object, or `transform_count` of them if there are indices. */
    const hiz_array *transforms;
    /* A uint32 for each object. An index past the table makes its object visible. */
    const hiz_array *transform_indices;
    /* One uint32, read on the GPU. Objects from there to `count` are not visible. */
    const hiz_array *live_count;
    uint32_t shape;            /* HIZ_SHAPE_* */
    int32_t second_offset;     /* a multiple of 4, of either sign; default 12 */
    uint32_t transform_layout; /* HIZ_TRANSFORM_*, required with transforms */
    uint32_t transform_count;
    float sprite_size; /* pixels, for every sprite: their bounds then have no second part */
    uint32_t flags;    /* HIZ_OBJECTS_* */
    /* With these two, the objects are instances: a uint32 for each says which mesh it places. An
     * index past the table makes its object visible, but puts it in no batch. */
    const hiz_array *mesh_indices;
    const hiz_meshes *meshes;
    const hiz_lod *lod; /* without it, every instance takes its mesh's first level */
    /* Only the objects in this list are tested, and the others are not visible. It may be another
     * query's output, or this one's. Its `base` is taken off every index, and one word of its count
     * is read. Objects keep their own indices in all outputs. */
    const hiz_index_list *subset;
} hiz_objects;

/* ---- Meshes, levels of detail and clusters --------------------------------------------------- */

/* All of these tables are read on the GPU, and may change between frames. A range is two uint32:
 * the first element, and the number of elements. One that passes the end of its table counts as
 * empty, and is reported. */

enum { HIZ_MAX_MESH_LEVELS = 32, HIZ_MAX_LEVEL_CLUSTERS = 1 << 20 };

/* The parts of the meshes, such as meshlets or submeshes. With batches or pairs among the outputs,
 * each cluster of each visible instance is tested, and has its own history. A cluster that any of
 * the views sees is handed out once, for all of them. */
typedef struct hiz_clusters {
    uint32_t struct_size;
    uint32_t count;
    const hiz_array *ranges; /* required: the clusters of each level, or else of each mesh */
    const hiz_array *bounds; /* required; in the mesh's coordinates */
    /* Seven floats each, as in meshopt_Bounds from cone_apex on: an apex, a unit axis and a cutoff.
     * A cluster whose whole cone faces away from a view's eye is then hidden in that view, so
     * leave this out for two-sided geometry. Instances that mirror are exempt, whichever way the
     * host winds them, and so are queries with a margin and views that keep the farthest depth. */
    const hiz_array *cones;
    uint32_t shape;        /* HIZ_SHAPE_*, but not sprites */
    int32_t second_offset; /* as in hiz_objects */
    /* Required: room for the clusters of all visible instances, up to 2^27. The sum over all
     * instances always suffices. What does not fit is dropped, and reported. */
    uint32_t capacity;
    uint32_t flags; /* none yet */
} hiz_clusters;

struct hiz_meshes {
    uint32_t struct_size;
    uint32_t count;
    /* Each mesh's levels of detail, finest first. A mesh's bounds hold all of its levels. */
    const hiz_array *level_ranges;
    /* Required with level_ranges: a float for each level, its error in the mesh's own units. */
    const hiz_array *level_errors;
    const hiz_clusters *clusters;
    uint32_t level_count; /* of all meshes together */
    uint32_t flags;       /* none yet */
};

enum { HIZ_LOD_ORTHOGRAPHIC = 1 /* errors are not divided by the distance */ };

/* The camera that picks the levels, in all views; give a shadow view the main camera's. An instance
 * takes the last level for which error * scale * pixels_per_unit / distance < threshold, or else
 * the first. `distance` is from the eye to the world-aligned box around the instance's transformed
 * box (for a sphere, its cube). `scale` is the most that the transform stretches; under shear,
 * more. */
struct hiz_lod {
    uint32_t struct_size;
    uint32_t flags; /* HIZ_LOD_* */
    double eye[3];  /* in the world */
    /* Required with a threshold: the pixels that one unit spans at a distance of 1. That is half of
     * the viewport's height times the projection's element (1, 1). */
    float pixels_per_unit;
    float threshold; /* in pixels */
    /* APPROXIMATE: objects that are further away are not visible. The default is no limit. */
    float draw_distance;
    uint32_t reserved; /* 0 */
};

/* ---- Outputs --------------------------------------------------------------------------------- */

enum {
    HIZ_RESULT_DEFAULT = 0,  /* HIZ_RESULT_FLAG */
    HIZ_RESULT_FLAG = 1,     /* 1 if visible in any view, else 0 */
    HIZ_RESULT_REASON = 2,   /* HIZ_REASON_*; of several views, the lowest */
    HIZ_RESULT_VIEW_BITS = 3 /* bit v is set if visible in view v */
};
enum {
    /* Free, past the live count or the draw distance, or left out of a subset or a replay. */
    HIZ_REASON_NONE = 0,
    HIZ_REASON_VISIBLE = 1,
    HIZ_REASON_OCCLUDED = 2,
    HIZ_REASON_OUTSIDE = 3,
    /* Below min_size or, at HIZ_PRECISION_EXACT, with no sample in its bounding rectangle. A box
     * that misses the samples in its rectangle counts as occluded. */
    HIZ_REASON_TOO_SMALL = 4,
    HIZ_REASON_ALREADY_DRAWN = 5 /* visible, and handed out by hiz_history_replay() */
};
enum { HIZ_TOTALS_WORDS = 8 };
enum {
    HIZ_LIST_ORDERED = 1, /* in input order; costs one more dispatch */
    /* Only the count's first word is used, so it may be a command's instanceCount. */
    HIZ_LIST_ONE_WORD_COUNT = 2
};

/* The indices of the visible objects. */
struct hiz_index_list {
    uint32_t struct_size;
    uint32_t flags;           /* HIZ_LIST_* */
    const hiz_array *indices; /* required; uint32 */
    /* Required; one element of two uint32: how many were written, and how many were visible.
     * They differ on overflow. */
    const hiz_array *count;
    uint32_t capacity; /* default: the number of objects */
    uint32_t base;     /* added to every index */
};

/* Indirect draw commands for the visible objects. */
typedef struct hiz_draw_list {
    uint32_t struct_size;
    uint32_t flags;             /* HIZ_LIST_* */
    const hiz_array *templates; /* required: each object's command */
    const hiz_array *commands;  /* required; apart from the templates */
    /* As in hiz_index_list, for glMultiDraw*IndirectCount. Without it nothing is compacted: every
     * template is copied to its own slot, with instanceCount 0 where the object is not visible. */
    const hiz_array *count;
    uint32_t capacity; /* default: the number of objects */
    /* Required: 16 for glDrawArrays commands, 20 for glDrawElements commands, or up to 256 to
     * carry the host's own words along. */
    uint32_t command_bytes;
} hiz_draw_list;

/* Instanced draws. There is a template for each cluster, or else for each level, or else for each
 * mesh. Its command draws the instances that show it, whose indices lie side by side in a list. */
typedef struct hiz_batch_list {
    uint32_t struct_size;
    /* Required: 16 for glDrawArrays commands, 20 for glDrawElements commands, or up to 256 to carry
     * the host's own words after those 20. */
    uint32_t command_bytes;
    const hiz_array *templates; /* required */
    /* Required: room for a command for each template. It is the template with its instanceCount,
     * and with its first place in `instances` as baseInstance. */
    const hiz_array *commands;
    const hiz_array *instances; /* required; uint32 */
    /* A uint32 for each group, for glMultiDraw*IndirectCount: empty commands are then left out.
     * Without it, every template's command goes to its own slot. */
    const hiz_array *counts;
    /* To sort commands by material or pass, give these two with `counts`: a uint32 for each
     * template, which is its group, and each group's range of `commands`. */
    const hiz_array *groups;
    const hiz_array *group_ranges;
    /* With one of these two, baseInstance stays as the template has it. OpenGL ES needs that,
     * unless it has EXT_base_instance. The first receives a uint32 for each command, which is its
     * first place. The second is an input: a fixed range of `instances` for each template. */
    const hiz_array *bases;
    const hiz_array *instance_ranges;
    uint32_t group_count; /* default 1 */
    /* Of `instances`. The default is the number of objects, or hiz_clusters.capacity. */
    uint32_t capacity;
} hiz_batch_list;

/* The visible clusters, for compute or mesh shaders. */
typedef struct hiz_pair_list {
    uint32_t struct_size;
    uint32_t flags;         /* HIZ_LIST_ONE_WORD_COUNT */
    const hiz_array *pairs; /* required; two uint32 each: an instance and a cluster */
    const hiz_array *count; /* required; as in hiz_index_list */
    /* One element of three uint32: the workgroups x, y and 1 of an indirect dispatch or mesh-task
     * draw. y is 1 up to 65,535 workgroups. Past that, the last row may have some to spare. */
    const hiz_array *workgroups;
    uint32_t pairs_per_workgroup; /* default 1 */
    /* Default: hiz_clusters.capacity. With batches it is at least theirs, and the pairs are those
     * that the batches hold. */
    uint32_t capacity;
} hiz_pair_list;

/* The words of a report. The first three are 0 if all is well. */
enum {
    HIZ_REPORT_BAD_INDICES = 0, /* meshes, transforms, groups and subset entries past their table */
    HIZ_REPORT_BAD_RANGES = 1,  /* each time that a range past its table, or too long, was needed */
    HIZ_REPORT_DROPPED = 2,  /* instances or clusters that the batches and pairs had no room for */
    HIZ_REPORT_CLUSTERS = 3, /* of the visible instances: what hiz_clusters.capacity must hold */
    HIZ_REPORT_ENTRIES = 4,  /* instances or clusters to draw: what the lists must hold */
    HIZ_REPORT_WORDS = 8
};

/* Any of these, and at least one. They may interleave in a buffer, but not overlap. */
typedef struct hiz_outputs {
    uint32_t struct_size;
    uint32_t result_format;   /* HIZ_RESULT_*, for `results` and `readback` */
    uint64_t tag;             /* the host's own; comes back with the ticket */
    const hiz_array *results; /* a uint32 for each object */
    /* ceil(count / 32) uint32: bit i % 32 of word i / 32 is set if object i is visible. */
    const hiz_array *mask;
    /* One element of HIZ_TOTALS_WORDS uint32: word r counts the objects with reason r. */
    const hiz_array *totals;
    const hiz_index_list *indices;
    const hiz_draw_list *draws;
    hiz_readback *readback; /* also sends the results to the CPU; may give HIZ_FULL */
    /* The outputs above are for whole objects, with or without clusters. Those below must not
     * overlap the query's inputs. In a replay with batches, `indices` and `draws` need room for all
     * objects, unless the batches are of clusters. */
    const hiz_batch_list *batches;
    const hiz_pair_list *pairs;
    /* A uint32 for each instance, hidden or not: the level that this call gives it, as an index
     * into all levels; without levels, its mesh. HIZ_FREE_SLOT if it has none, or is not tested. */
    const hiz_array *levels;
    const hiz_array *report; /* one element of HIZ_REPORT_WORDS uint32 */
} hiz_outputs;

/* ---- Queries --------------------------------------------------------------------------------- */

enum {
    HIZ_PRECISION_DEFAULT = 0, /* HIZ_PRECISION_TIGHT */
    HIZ_PRECISION_COARSE = 1,  /* for the bounding rectangle: 2x2 texels, or one square */
    HIZ_PRECISION_FAST = 2,    /* constant time: 4x4 texels, or four squares of an N-buffer */
    HIZ_PRECISION_TIGHT = 3,   /* the box's outline and sloped faces, down to the finest level */
    /* For triangles only: the samples that the box really covers, so it also hides a box that falls
     * between samples. It is tightest with a block_size of 1. The objects must be drawn by this
     * driver, with the depth's own samples and without conservative rasterisation; points and
     * lines need `padding`. With a frustum_matrix it acts as TIGHT. */
    HIZ_PRECISION_EXACT = 4
};

enum {
    /* APPROXIMATE: for results that are used some frames later, from a camera that may have turned
     * in any way and moved by up to camera_travel. What is not wholly inside the pyramid's view is
     * visible, and its far plane is ignored. EXACT acts as TIGHT, and cones hide nothing. */
    HIZ_QUERY_LATE = 1
};

typedef struct hiz_query_desc {
    uint32_t struct_size;
    uint32_t precision;         /* HIZ_PRECISION_* */
    const hiz_objects *objects; /* this or `hierarchy` is required */
    hiz_hierarchy *hierarchy;
    const hiz_outputs *outputs; /* required */
    hiz_history *history;       /* for two-phase culling: see hiz_history_replay() */
    /* For old depth with a new camera: 16 floats for each view, used for the frustum test.
     * Occlusion is still judged in the pyramid's view, and what reaches outside it is visible. */
    const float *frustum_matrix;
    const double *frustum_origin; /* as hiz_rebuild_desc.origin, for those matrices */
    /* With a hierarchy: one uint32, which receives the number of nodes and boxes tested. */
    const hiz_array *test_count;
    float padding; /* pixels added on every side: for jitter, wide lines or outlines */
    /* APPROXIMATE: drops objects that span fewer pixels than this in both width and height. */
    float min_size;
    uint32_t view_mask; /* bit v asks about view v; default all */
    uint32_t flags;     /* HIZ_QUERY_* */
    /* The factor and the units of glPolygonOffset, where the objects are drawn with it. The slope
     * is known for a flat box. For a solid one it is taken from the box's faces, and a triangle
     * inside that is seen more nearly edge-on than those may be offset further. */
    float polygon_offset[2];
    float margin;        /* world units that geometry may stray from its bounds: sway, skinning */
    float camera_travel; /* world units, with HIZ_QUERY_LATE */
} hiz_query_desc;

/* Tests objects of any shape against the frustum and the pyramid, all on the GPU. */
hiz_status hiz_query_aabbs(hiz_pyramid *pyramid, const hiz_query_desc *desc);

/* Validates a rebuild and a query (either may be NULL), compiles their shaders and allocates
 * their memory, so that the first frame need not. It changes no result and writes no output.
 * Give both in one call: some drivers then compile the shaders side by side. A query without
 * outputs stands for hiz_query_visible(). */
hiz_status hiz_pyramid_warm_up(hiz_pyramid *pyramid, const hiz_rebuild_desc *rebuild,
                               const hiz_query_desc *query);

typedef struct hiz_check_desc {
    uint32_t struct_size;
    uint32_t view_mask;         /* bit v asks about view v; default all */
    const hiz_objects *objects; /* required: those that the depth was drawn from */
} hiz_check_desc;

/* For bring-up: waits for the GPU, and tests whether the pyramid's depth lies within the objects'
 * bounds. Some depth may have none, such as sky or terrain. On HIZ_ERROR_MISMATCH the message names
 * the convention that would fit, if one does. */
hiz_status hiz_pyramid_check(hiz_pyramid *pyramid, const hiz_check_desc *desc);

typedef struct hiz_range_desc {
    uint32_t struct_size;
    uint32_t count;
    /* Required; four int32 each: x, y, width and height, in pixels of the viewport. */
    const hiz_array *rectangles;
    const hiz_array *ranges; /* required; two floats each: the nearest and the farthest depth */
    uint32_t view;
    uint32_t flags; /* none yet */
} hiz_range_desc;

/* The depth range under each rectangle, clipped to the viewport and widened to whole blocks, so
 * exact for a block size of 1. What the pyramid cannot tell (an extreme that it does not hold, an
 * empty rectangle, no build, over 2^21 of a short N-buffer's squares) reads as that end of the
 * whole range: 0 or 1, or infinity where depth may pass 1. */
hiz_status hiz_query_ranges(hiz_pyramid *pyramid, const hiz_range_desc *desc);

/* ---- Two-phase culling ----------------------------------------------------------------------- */

/* Remembers which objects were visible. Each frame:
 *   1. hiz_history_replay(), and draw its outputs: what was visible last frame;
 *   2. hiz_pyramid_rebuild() from that depth;
 *   3. hiz_query_aabbs() with the history, and draw its outputs: what is newly visible.
 * No object is handed out twice and none is missed, whatever changed since the last frame, so a
 * camera cut or a resize needs no reset. Objects keep their index from step 1 to step 3. What does
 * not fit a list in step 1 is left out of all its outputs, and step 3 hands it out. Clusters
 * and their instances are handed out apart from each other. */
hiz_status hiz_history_create(hiz_context *context, hiz_history **history);
void hiz_history_destroy(hiz_history *history);

/* Takes the descriptor of step 3, with this frame's objects, and tests nothing. An instance is
 * drawn only at the level that it gets here. `desc->history` is this history or NULL. */
hiz_status hiz_history_replay(hiz_history *history, const hiz_query_desc *desc);

/* ---- Hierarchy ------------------------------------------------------------------------------- */

/* Copies static objects into a bounding volume hierarchy, whose query skips hidden branches.
 * Outputs keep the objects' order. A skipped object takes its branch's reason, so one outside the
 * frustum may count as occluded. The objects are a count of boxes or spheres, and nothing more;
 * reading them from a buffer waits for the GPU. */
hiz_status hiz_hierarchy_create(hiz_context *context, const hiz_objects *objects,
                                hiz_hierarchy **hierarchy);
void hiz_hierarchy_destroy(hiz_hierarchy *hierarchy);

/* ---- Read-back ------------------------------------------------------------------------------- */

/* A ring of 1 to 64 slots (0 means 4) that carries results to the CPU without stalling. Each query
 * that names it in its outputs takes a slot, until its ticket is collected. */
hiz_status hiz_readback_create(hiz_context *context, uint32_t slot_count, hiz_readback **readback);
void hiz_readback_destroy(hiz_readback *readback);

typedef struct hiz_ticket {
    uint32_t struct_size;
    uint32_t count; /* of that query's objects */
    uint64_t tag;
    /* Both are valid until the next ticket is collected from the same ring or pyramid. */
    const uint32_t *results;
    const uint32_t *indices; /* of the visible objects, in order */
    uint32_t visible_count;
    uint32_t reserved;
} hiz_ticket;

/* Collects the oldest ticket, or returns HIZ_PENDING or HIZ_EMPTY at once. */
hiz_status hiz_readback_poll(hiz_readback *readback, hiz_ticket *ticket);

/* The same, but waits up to `timeout_ns` for it; UINT64_MAX waits as long as it takes. */
hiz_status hiz_readback_wait(hiz_readback *readback, uint64_t timeout_ns, hiz_ticket *ticket);

/* Drops the outstanding tickets without waiting, as after a camera cut: none of them is ever
 * collected. Their slots are free once the GPU is done with them. */
hiz_status hiz_readback_drop(hiz_readback *readback);

/* ---- Results in the same frame --------------------------------------------------------------- */

/* For engines that draw from the CPU: a query that waits for the GPU, and so for all that the host
 * has drawn, and returns its results. The objects may differ in every call. `desc->outputs` is
 * optional, and has no `readback`. If it fails, the ticket is not written: draw everything. */
hiz_status hiz_query_visible(hiz_pyramid *pyramid, const hiz_query_desc *desc, hiz_ticket *ticket);

/* The same in two halves, so that the host can work while the GPU does. A second start takes the
 * place of one that was not finished. With none, finishing gives HIZ_EMPTY. Results that may come
 * frames later need a hiz_readback instead. */
hiz_status hiz_query_start(hiz_pyramid *pyramid, const hiz_query_desc *desc);
hiz_status hiz_query_finish(hiz_pyramid *pyramid, hiz_ticket *ticket);

/* ---- Litmaps --------------------------------------------------------------------------------- */

/* The light's view of what the camera sees: for each light texel, the nearest and the farthest
 * light depth of the visible points (receivers) in it, with N-buffers over both. A receiver is the
 * point that a sample's depth stands for; one outside a view's sides is none for that view. */
typedef struct hiz_litmap_desc {
    uint32_t struct_size;
    uint32_t view_count;           /* default 1; 6 for a point light, or one for each cascade */
    const hiz_conventions *camera; /* required */
    const hiz_conventions *light;  /* required; its near and far planes never clip */
    uint32_t width, height;        /* in texels; required, and 256 is often enough */
} hiz_litmap_desc;

/* A litmap serves one light and one camera. */
hiz_status hiz_litmap_create(hiz_context *context, const hiz_litmap_desc *desc,
                             hiz_litmap **litmap);
void hiz_litmap_destroy(hiz_litmap *litmap);

typedef struct hiz_litmap_rebuild_desc {
    uint32_t struct_size;
    /* How far from a receiver the host's shadow lookup reaches, in litmap texels. For a shadow
     * map, that is its filter's radius, any normal offset, and one more of its own texels. */
    float padding;
    /* Required: the camera's finished depth. Memory and framebuffers need a viewport. Pixels at
     * the far end of the depth range are no receivers. */
    const hiz_depth_source *source;
    const float *camera_matrix; /* required: the camera's world-to-clip matrix, invertible */
    const float *light_matrix;  /* required: the light's world-to-clip matrix for each view */
    const double *origin;       /* as hiz_rebuild_desc.origin, for all of these matrices */
} hiz_litmap_rebuild_desc;

/* Until a rebuild succeeds, and after one fails, every caster is kept and unclamped. */
hiz_status hiz_litmap_rebuild(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *desc);

typedef struct hiz_caster_desc {
    uint32_t struct_size;
    uint32_t view_mask;         /* bit v asks about view v; default all */
    const hiz_objects *objects; /* required; any shape but sprites */
    /* This or `intervals` is required. "Visible" means that the caster is kept, "occluded" that
     * no receiver lies behind it. */
    const hiz_outputs *outputs;
    /* An element for each caster, with two floats for each of the litmap's views: the window
     * depths for the light, nearer then farther, between which its shadow can meet a receiver.
     * They may lie outside 0 to 1, and are infinite in doubt. Both are 0 for a culled caster.
     * Views outside `view_mask` are left alone. With clusters, this and `light_depth` are for whole
     * instances. */
    const hiz_array *intervals;
    /* APPROXIMATE: a pyramid of the light's own depth, with the same views. Casters that it hides
     * are culled too, although a depth map misses gaps finer than a texel. */
    hiz_pyramid *light_depth;
    float margin;   /* as in hiz_query_desc */
    uint32_t flags; /* none yet */
} hiz_caster_desc;

/* Culls the casters that shadow nothing that the camera sees, and bounds the others' shadows. */
hiz_status hiz_query_casters(hiz_litmap *litmap, const hiz_caster_desc *desc);

/* As hiz_pyramid_warm_up(), for a litmap's rebuild and its query of casters. */
hiz_status hiz_litmap_warm_up(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *rebuild,
                              const hiz_caster_desc *query);

/* ---- The host's own shaders ------------------------------------------------------------------ */

/* The text of hiz.glsl: the same tests for compute, vertex and fragment shaders of GLSL 4.30 or
 * 3.10 es. Put it after #version and after defining HIZ_TEXTURE_UNIT and HIZ_UNIFORM_BINDING. It
 * matches this library's private storage, so fetch it on every run. */
const char *hiz_glsl(void);

/* Leaves the storage bound for hiz.glsl: a 2D array texture and no sampler object on the unit, and
 * a uniform buffer on the binding. That lasts across rebuilds, but not across a resize. */
hiz_status hiz_pyramid_bind(hiz_pyramid *pyramid, uint32_t texture_unit, uint32_t uniform_binding);
hiz_status hiz_litmap_bind(hiz_litmap *litmap, uint32_t texture_unit, uint32_t uniform_binding);

#ifdef __cplusplus
}
#endif

#endif
