/* Sets up the GL state of a busy host, and checks that it survives. */
#ifndef TESTS_SUPPORT_HOST_STATE_H
#define TESTS_SUPPORT_HOST_STATE_H

#include "tests/support/wall_scene.h"

/* Fills the binding points, and sets state that would corrupt a careless upload, copy or clear. All
 * of it is undone after the test. */
void clutter_host_state(void);

/* A program that draws nothing, with one transform feedback varying. */
GLuint make_host_program(void);

typedef struct host_state host_state;
const host_state *record_host_state(void);

/* Returns whether a piece of state may change, given its glGet name and its unit or index. */
typedef bool state_filter(GLenum name, GLuint index);
/* `may_change` may be NULL. */
void assert_host_state(const host_state *before, state_filter *may_change, const char *after_what);

#endif
