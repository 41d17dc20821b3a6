/* A scene in perspective, for what depends on distances. In eye space, a wall at a distance of 2
 * fills the left half of a view that is 90 degrees wide, and the right half is empty. The near
 * plane is at 0.1 and the far plane at 100. Everything here is released after the test. */
#ifndef TESTS_SUPPORT_NEAR_WALL_H
#define TESTS_SUPPORT_NEAR_WALL_H

#include "tests/support/cameras.h"
#include "tests/support/wall_scene.h"

enum { NEAR_WALL_SIZE = 128, NEAR_WALL_DISTANCE = 2, NEAR_WALL_FAR = 100 };

/* This is for gl_conventions. */
dmat4 near_wall_projection(void);
const hiz_depth_source *near_wall_depth(const hiz_conventions *conventions);
/* Builds it with the eye at the world's origin. */
hiz_pyramid *make_near_wall_pyramid(uint32_t kind, const hiz_conventions *conventions);

/* A thin box in eye space. Its near face is 4 pixels square, and starts `x` pixels to the right of
 * the wall's edge. */
box box_at(double x, double distance);

/* Gives the objects a mesh with two clusters in the place of `bounds`. The first faces the eye, and
 * the second faces away. The objects' count must be 1. */
void add_opposed_clusters(hiz_objects *objects, box bounds);
/* Returns a bit for each of those clusters that the query hands out. */
uint32_t query_cluster_bits(hiz_pyramid *pyramid, hiz_query_desc desc);
/* Where the driver has too few storage blocks for these objects, asserts that they are refused. */
bool is_refused_for_blocks(hiz_pyramid *pyramid, const hiz_objects *objects);

#endif
