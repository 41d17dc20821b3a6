/* Declares what the recorder's files share. */
#ifndef TESTS_SUPPORT_RECORDER_PARTS_H
#define TESTS_SUPPORT_RECORDER_PARTS_H

#include "tests/support/recorder/recorder.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct {
    const char *name;
    hiz_proc function;
} wrapper;

#define WRAPPER(name) {"gl" #name, (hiz_proc)recorded_##name},

/* Each table ends with a null name. */
extern const wrapper object_wrappers[], hazard_wrappers[], quirk_wrappers[];

/* Counts a call that can fail, and says whether this one does. */
bool recorder_fails(const char *call);

/* Drops the hazards of a deleted object, because the driver may give its name to a new one. */
void recorder_invalidate(GLenum type, uintptr_t name);

GLuint recorder_bound_buffer(GLenum target);
GLuint recorder_bound_texture(GLenum target);

static inline GLint recorder_integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

#endif
