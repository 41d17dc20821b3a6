/* A libhiz that claims FAKE_VERSION and has no other function. */
#include "hiz.h"

#ifndef FAKE_VERSION
#define FAKE_VERSION HIZ_VERSION
#endif

uint32_t hiz_version(void)
{
    return FAKE_VERSION;
}
