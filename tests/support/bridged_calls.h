/* Sends the library's calls that take a GL name, or that wait, through the bridge. On OpenGL, it
 * passes them straight on. */
#ifndef TESTS_SUPPORT_BRIDGED_CALLS_H
#define TESTS_SUPPORT_BRIDGED_CALLS_H

#include <hiz.h>

#define DECLARE_BRIDGED(name) __typeof__(hiz_##name) bridged_##name

DECLARE_BRIDGED(context_create);
DECLARE_BRIDGED(context_self_test);
DECLARE_BRIDGED(pyramid_rebuild);
DECLARE_BRIDGED(pyramid_read_level);
DECLARE_BRIDGED(pyramid_warm_up);
DECLARE_BRIDGED(pyramid_check);
DECLARE_BRIDGED(query_aabbs);
DECLARE_BRIDGED(query_ranges);
DECLARE_BRIDGED(query_visible);
DECLARE_BRIDGED(query_start);
DECLARE_BRIDGED(query_casters);
DECLARE_BRIDGED(history_replay);
DECLARE_BRIDGED(hierarchy_create);
DECLARE_BRIDGED(litmap_rebuild);
DECLARE_BRIDGED(litmap_warm_up);

#ifndef CALLS_LIBRARY_DIRECTLY
#define hiz_context_create bridged_context_create
#define hiz_context_self_test bridged_context_self_test
#define hiz_pyramid_rebuild bridged_pyramid_rebuild
#define hiz_pyramid_read_level bridged_pyramid_read_level
#define hiz_pyramid_warm_up bridged_pyramid_warm_up
#define hiz_pyramid_check bridged_pyramid_check
#define hiz_query_aabbs bridged_query_aabbs
#define hiz_query_ranges bridged_query_ranges
#define hiz_query_visible bridged_query_visible
#define hiz_query_start bridged_query_start
#define hiz_query_casters bridged_query_casters
#define hiz_history_replay bridged_history_replay
#define hiz_hierarchy_create bridged_hierarchy_create
#define hiz_litmap_rebuild bridged_litmap_rebuild
#define hiz_litmap_warm_up bridged_litmap_warm_up
#endif

#endif
