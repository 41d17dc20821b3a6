/* A town in the wall scene, whose answers are known without a query. */
#ifndef TESTS_SUPPORT_TOWN_WALL_TOWN_H
#define TESTS_SUPPORT_TOWN_WALL_TOWN_H

#include "tests/support/town/reference.h"

enum { WALL_TOWN_INSTANCES = 40 };

/* Instances lie on either side of the wall's edge, or have clusters on both sides of it. With
 * `is_in_front` they lie between the wall and the eye, as casters do. */
town *make_wall_town(town_options options, bool is_in_front);
/* The wall hides the left half of the view or, if it is mirrored, the right half. */
town_answers wall_town_answers(const town *t, bool is_mirrored);

#endif
