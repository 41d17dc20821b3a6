// As in hiz.h.
#define HIZ_REASON_NONE 0u
#define HIZ_REASON_VISIBLE 1u
#define HIZ_REASON_OCCLUDED 2u
#define HIZ_REASON_OUTSIDE 3u
#define HIZ_REASON_TOO_SMALL 4u
#define HIZ_REASON_ALREADY_DRAWN 5u
#define HIZ_PRECISION_DEFAULT 0u
#define HIZ_PRECISION_COARSE 1u
#define HIZ_PRECISION_FAST 2u
#define HIZ_PRECISION_TIGHT 3u

#ifdef GL_ES
precision highp float;
precision highp int;
#endif
