/* The record: the words that describe a pyramid to the shaders. C and GLSL both read this file. */

/* A rebuild reduces tiles of 2^6 pixels. The levels above them are the summit, which exists twice:
 * a rebuild merges its tiles into one copy and clears the other for the next. */
#define HIZ_TILE_LEVEL 6

#define HIZ_MAX_VIEWS 16

/* Across the finest level that a descent visits, so that a cell packs into one word. */
#define HIZ_MAX_SHAPE_CELLS 4096

/* How far along the strip beside the finest level the n-th level after it starts, from n = 0. */
#define HIZ_STRIP_OFFSET(span, n) ((span) - ((span) >> (n)) + (n))

/* Own rounding and the host's, per unit of magnitude: 16 half-ULPs. See docs/promise.md. */
#define HIZ_ROUNDING (1.0 / 1048576.0)

/* The coarsest vertex snapping that GL allows, and a little for arithmetic in pixels. */
#define HIZ_PIXEL_SLACK (5.0 / 64.0)

/* Under an encoding, nearness is this over w. What lies nearer still is always visible. */
#define HIZ_NEAREST_W (1.0 / 1048576.0)

#define HIZ_AT_GENERATION 0  /* twice the rebuild's number, plus the summit that it filled */
#define HIZ_AT_BUILT_VIEWS 1 /* 0 while invalid or half built */
#define HIZ_AT_SIZE 2        /* x, y: pixels */
#define HIZ_AT_FIRST_LEVEL 4
#define HIZ_AT_LAST_LEVEL 5
#define HIZ_AT_IS_NBUFFER 6
#define HIZ_AT_STRIP_SPAN 7
#define HIZ_AT_STRIP_CORNER 8     /* x, y */
#define HIZ_AT_STRIP_DIRECTION 10 /* x, y */
#define HIZ_AT_SUMMIT_SHIFT 12    /* x, y: from the first copy to the second */
#define HIZ_AT_TEXEL_SIZE 14      /* float x, y: of the storage, in texture coordinates */
#define HIZ_AT_VIEW_LAYERS 16
#define HIZ_AT_NEAREST_LAYER 17 /* within a view; the farthest comes first */
#define HIZ_AT_HAS_FARTHEST 18
#define HIZ_AT_HAS_NEAREST 19
#define HIZ_AT_DEPTH_SIGN 20    /* float: farness is window depth times this */
#define HIZ_AT_FAR_FARNESS 21   /* float: of the far plane; nearness counts back from there */
#define HIZ_AT_NEAR_NEARNESS 22 /* float: of the near plane */
#define HIZ_AT_MARGIN 23        /* float: how much nearer the depth format may make a fragment */
#define HIZ_AT_SAMPLE_REACH 24  /* float: how far past their border pixels see; may be negative */
#define HIZ_AT_DEPTH_CLAMP 25
#define HIZ_AT_HALF_SIZE 26   /* float x, y */
#define HIZ_AT_SHAPE_LEVEL 28 /* the finest that a descent visits */
#define HIZ_AT_IS_LITMAP 29
#define HIZ_AT_CASTER_PADDING 30 /* float */
#define HIZ_AT_ZERO 31
#define HIZ_AT_PIXEL_SIZE 32     /* float x, y: as a fraction of the image */
#define HIZ_AT_ALMOST_SIZE 34    /* float x, y: the greatest below the size */
#define HIZ_AT_EDGE 36           /* float x, y: half of the size, and the slack */
#define HIZ_AT_FINEST_SCALE 38   /* float: cells per pixel in the first level */
#define HIZ_AT_ORIGIN 40         /* HIZ_ORIGIN_WORDS */
#define HIZ_AT_ENCODING 48       /* HIZ_ENCODING_LOG or _LINEAR; 0 for projected depth */
#define HIZ_AT_ENCODING_START 49 /* float: the w at which the encoding's argument is 0 */
#define HIZ_AT_ENCODING_SPAN 50  /* float: the encoding's divisor */
#define HIZ_AT_ENCODING_END 51   /* float: the w at the far end of the encoding's range */
#define HIZ_AT_CEILING 52        /* float: the greatest depth that the source can hold */
#define HIZ_AT_DEPTH_STEP 53     /* float: of the format; 0 where it is in proportion to nearness */
#define HIZ_AT_VIEWS 56

/* An origin is two float vectors. The first is the origin, rounded. The second is the size of
 * that rounding, then the error of a world position over its power of two. */
#define HIZ_ORIGIN_WORDS 8

/* A view: the four columns of its window matrix; what bounds errors in nearness in place of their
 * third row; and what bounds errors in place of the last column. */
#define HIZ_VIEW_NEARNESS_ERROR 16
#define HIZ_VIEW_BASE_ERROR 20
#define HIZ_VIEW_WORDS 24
#define HIZ_CPU_RECORD_WORDS (HIZ_AT_VIEWS + HIZ_MAX_VIEWS * HIZ_VIEW_WORDS)

/* A vector for each level of an atlas: the float x and y at which to gather its first 2x2 cells.
 * The GPU works these out, since only it knows which summit it fills. The last level's repeats. */
#define HIZ_AT_CORNERS HIZ_CPU_RECORD_WORDS
#define HIZ_CORNER_COUNT 32
#define HIZ_RECORD_WORDS (HIZ_AT_CORNERS + 4 * HIZ_CORNER_COUNT)
