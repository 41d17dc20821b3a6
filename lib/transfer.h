/* From the camera's window space to a light's, composed in double precision. No GL. */
#ifndef HIZ_TRANSFER_H
#define HIZ_TRANSFER_H

#include <stdbool.h>
#include <stdint.h>

/* Writes the three RECEIVERS_* matrices of a job from two views, as a record holds them. False if
 * the camera's has no inverse. */
bool hiz_transfer_describe(const uint32_t *camera_view, const uint32_t *light_view, uint32_t *job);

#endif
