/* Imitates a driver with the lowest limits that OpenGL ES 3.1 allows. */
#ifndef TESTS_SUPPORT_LIMITS_H
#define TESTS_SUPPORT_LIMITS_H

#include <hiz.h>

/* From now on, GL reports 128 threads to a workgroup, four images and four storage blocks. The
 * tests' own calls see those limits too, and so does every GL table that forwards to them. */
void lower_limits(void);
hiz_proc get_proc_address_with_low_limits(const char *name);

#endif
