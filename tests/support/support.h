/* Everything that a test program needs. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "tests/support/draw.h"
#include "tests/support/fixture.h"
#include "tests/support/gl.h"
#include "tests/support/levels.h"
#include "tests/support/pyramids.h"
#include "tests/support/random.h"
#include "tests/support/reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#endif
