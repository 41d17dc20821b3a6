/* A job: the words that a kernel gets as its one uniform. C and GLSL both read this file, and each
 * kernel's VARIANT is made of the bits here. */
#include "record.h"

/* Every job starts with these. A long array is swept in several dispatches. */
#define JOB_START 0  /* objects before this dispatch */
#define JOB_COUNT 1  /* objects in it */
#define JOB_ARRAYS 2 /* for each storage binding: the first word, and words per element */
#define JOB_MAX_ARRAYS 5
#define JOB_OWN 12

/* Keys order depths for an unsigned maximum: the bits of a depth from 0 to 1, xor one of these. */
#define FLIP_GREATEST 0x80000000u
#define FLIP_LEAST 0x7fffffffu

/* Between kernels, an object's verdict is its reason above a bit for each view that sees it. */
#define VERDICT_SHIFT 16
#define VERDICT_VIEWS 0xffffu
#define VERDICTS_PER_THREAD 4
#define TILE_VERDICTS 1 /* storage binding */

/* source.glsl */
#define SOURCE_CORNER 12 /* x, y: of the viewport */
#define SOURCE_SIZE 14   /* x, y: of the viewport */
#define SOURCE_TEXEL 16  /* float x, y: in texture coordinates */
#define SOURCE_LAYER 18
#define SOURCE_SAMPLES 19
#define SOURCE_FAR 20     /* float: what a NaN stands for */
#define SOURCE_CEILING 21 /* float: greater depths are clamped to it */
#define SOURCE_END 24
#define SOURCE_IS_ARRAY 1
#define SOURCE_IS_MULTISAMPLED 2
#define SOURCE_IS_CUBE 4
#define SOURCE_IS_LAYERED (SOURCE_IS_ARRAY | SOURCE_IS_CUBE)

#define REBUILD_FLIP 24 /* of a view's first layer */
#define REBUILD_LAST_LEVEL 25
#define REBUILD_RECORD_VECTORS 26
#define REBUILD_RECORD 28
#define REBUILD_HAS_BOTH 8
#define REBUILD_HAS_ATOMICS 16
#define REBUILD_HAS_PIXELS 32 /* level 0 is stored */

#define SUMMIT_BUILT_VIEWS 12
#define SUMMIT_LAST_LEVEL 13
#define SUMMIT_WORDS 16

#define NBUFFER_BUILT_VIEWS 12 /* 0 until the last pass */
#define NBUFFER_STEP 13        /* the level read, counted from the finest */
#define NBUFFER_LEVELS 14      /* in all */
#define NBUFFER_SIZE 16        /* x, y: texels */
#define NBUFFER_WORDS 20
#define NBUFFER_IS_FIRST 1
#define NBUFFER_IS_SINGLE 2 /* only one level is left to build */
#define NBUFFER_ACROSS(variant) (((variant)&NBUFFER_IS_SINGLE) != 0 ? 1 : 2)
#define NBUFFER_DOWN(variant) ((variant) != 0 ? 1 : 2)
#define NBUFFER_GROUP_WIDTH 2 /* textures lie in memory as tall tiles */

#define MIPMAP_VIEW 24
#define MIPMAP_LEVEL 25 /* of the pyramid, for the first image */
#define MIPMAP_IS_NEAREST 26
#define MIPMAP_GROUP_ENDS 28 /* for each image, the first group past it */
#define MIPMAP_WORDS 36
#define MIPMAP_TILE 32

#define EXPORT_VIEW 12
#define EXPORT_LEVEL 13
#define EXPORT_IS_NEAREST 14
#define EXPORT_WIDTH 15
#define EXPORT_LAST 16
#define EXPORT_WORDS 20
#define EXPORT_WAS_DROPPED 0xffffffffu

#define RANGES_VIEW 12
#define RANGES_NEAR_END 13 /* float */
#define RANGES_FAR_END 14  /* float */
#define RANGES_WORDS 16

/* objects.glsl */
#define OBJECTS_BOUNDS 1 /* storage bindings */
#define OBJECTS_TRANSFORMS 2
#define OBJECTS_INDICES 3
#define OBJECTS_LIVE(storage_blocks) ((storage_blocks) > 4 ? 4 : OBJECTS_INDICES)
#define OBJECTS_SHAPE 12
#define OBJECTS_FIRST_PART 13 /* words into an element */
#define OBJECTS_SECOND_PART 14
#define OBJECTS_SPRITE_SIZE 15 /* float */
#define OBJECTS_COLUMN_STEP 16 /* words; 0 without transforms */
#define OBJECTS_ROW_STEP 17
#define OBJECTS_HAS_FOURTH_ROW 18
#define OBJECTS_HAS_INDICES 19
#define OBJECTS_TRANSFORM_COUNT 20
#define OBJECTS_HAS_LIVE_COUNT 21
#define OBJECTS_END 24
#define OBJECTS_ARE_GENERAL 1 /* anything but plain min/max boxes in a single view */
#define OBJECTS_ARE_IN_TREE 2
#define OBJECTS_ARE_IN_PAIRS 4 /* plain, with all six floats side by side and aligned to two */

/* verdicts.glsl */
#define STORE_VISIBLE_WORD 24
#define STORE_REASON_SCALE 25 /* other words are the reason times this */
#define STORE_MERGES 26       /* with the verdict of an earlier view */
#define STORE_VIEW 27
#define STORE_END 28

#define QUERY_PADDING 28  /* float */
#define QUERY_MIN_SIZE 29 /* float */
#define QUERY_RUN_SHIFT 30
#define QUERY_HAS_FRUSTUM 31
#define QUERY_TREE_BASE 32 /* where this walk starts to count its runs */
#define QUERY_TREE_LISTS_OUTSIDE 33
#define QUERY_TREE_COUNTS_TESTS 34
#define QUERY_TREE_FILL 36         /* how many results to preset */
#define QUERY_TREE_TEST_SPACING 37 /* from one group that tests to the next */
#define QUERY_MARGIN 38            /* float */
#define QUERY_OFFSET_FACTOR 40     /* float: toward the eye, and never negative */
#define QUERY_OFFSET_UNITS 41      /* float: likewise */
#define QUERY_FRUSTUM_ORIGIN 44
#define QUERY_FRUSTUM_VIEW (QUERY_FRUSTUM_ORIGIN + HIZ_ORIGIN_WORDS)
#define QUERY_WORDS (QUERY_FRUSTUM_VIEW + HIZ_VIEW_WORDS)
#define QUERY_THREADS 128 /* a group holds its place until its slowest thread ends */
#define QUERY_IS_NBUFFER 8
#define QUERY_IS_ENCODED 128
#define QUERY_PRECISION_SHIFT 4
#define QUERY_PRECISION_MASK (3 << QUERY_PRECISION_SHIFT)

#define DESCENT_THREADS 128
#define DESCENT_GROUP_OBJECTS 1536
#define DESCENT_BUSY_GROUPS 512u /* enough to occupy a large GPU */
#define DESCENT_LONG_RUN_SHIFT 5 /* a warp reads neighbouring objects */
#define DESCENT_LEAF_RUN_SHIFT 2 /* a branch's leaves go to several groups */

/* A tree's node is six floats of bounds and, in a leaf, the object's index. Its queue is a counter
 * and a list of runs of leaves. Each walk counts from a base above all earlier counts, so no walk
 * has to zero the counter, or depends on an earlier one that may have been dropped. */
#define TREE_FAN_SHIFT 5
#define TREE_NODE_INDEX 6
#define TREE_QUEUE 2 /* storage bindings */
#define TREE_TEST_COUNT 3
#define TREE_RUN_COUNT 0 /* words of the queue */
#define TREE_ZERO 1
#define TREE_RUNS 2

#define HISTORY_IS_REPLAY 24
#define HISTORY_REPLAYED 25 /* objects that the last replay covered */
#define HISTORY_IS_PER_VIEW 26
#define HISTORY_SERIAL 27 /* of the last replay */
#define HISTORY_WORDS 28

#define RESULTS_FORMAT 12
#define RESULTS_STAMP 13 /* 0 for none */
#define RESULTS_LAST 14
#define RESULTS_WORDS 16

#define SLOTS_COMMAND_WORDS 12
#define SLOTS_WORDS 16

#define CLEAR_ELEMENT_WORDS 12
#define CLEAR_WORDS 16
#define CLEAR_PER_THREAD 16

/* The tally is scratch that groups add to. The last group to finish zeroes its counters again. */
#define TALLY_FINISHED 0
#define TALLY_REASONS 1
#define TALLY_REASON_COUNT 6
#define TALLY_ZEROS 8     /* as many again stay zero */
#define TALLY_CURSOR 1024 /* far off, since atomics on one cache line wait for each other */
#define TALLY_TILES 1025  /* for each tile, the visible objects before it */

/* list.glsl. These keep clear of the bindings, words and bits that a test of plain boxes reads. */
#define LIST_TALLY 0 /* storage bindings */
#define LIST_COUNT 2
#define LIST_ITEMS 3
#define LIST_TEMPLATES 4
#define LIST_GROUP_COUNT 16
#define LIST_HAS_TOTALS 17
#define LIST_IS_ORDERED 18
#define LIST_CAPACITY 19
#define LIST_BASE 20
#define LIST_COMMAND_WORDS 21
#define LIST_DROPS_OVERFLOW 22
#define LIST_WORDS 24
#define LIST_HAS_COMMANDS 64

#define APPEND_MOST_COMMAND_WORDS 5 /* of the commands that GL itself defines */

#define LITMAP_CELLS 1 /* storage binding */
#define LITMAP_GROUP_WIDTH 32
#define LITMAP_VIEW_CELLS 12
#define LITMAP_RECORD 16

/* Its matrices take a point of the camera's window space, and for errors that point's magnitudes.
 */
#define RECEIVERS_FIRST_CELL 24
#define RECEIVERS_TO_LIGHT 28
#define RECEIVERS_CAMERA_ERROR 44
#define RECEIVERS_LIGHT_ERROR 60
#define RECEIVERS_CAMERA 76 /* the start of a record, for the words about its depth */
#define RECEIVERS_RECORD (RECEIVERS_CAMERA + HIZ_AT_VIEWS) /* the start of the litmap's */
#define RECEIVERS_WORDS (RECEIVERS_RECORD + HIZ_AT_VIEWS)
#define RECEIVERS_DOWN 8 /* pixels for each thread */

#define CASTERS_VIEW 24
#define CASTERS_HAS_LIGHT_DEPTH 25
#define CASTERS_MARGIN 26 /* float */
#define CASTERS_WORDS 28
#define CASTERS_ANSWER_WORDS 3

#define INTERVALS_HAS_VERDICTS 28
#define INTERVALS_ARE_WANTED 29
#define INTERVALS_WORDS 32
