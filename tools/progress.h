/* Shows on stderr how far long work has come. Work that ends within two seconds prints nothing. */
#ifndef TOOLS_PROGRESS_H
#define TOOLS_PROGRESS_H

#include <stdint.h>

/* `steps` is 0 if their number is unknown. Pieces of work do not nest. */
void progress_begin(const char *label, uint32_t steps);
void progress_advance(void);
void progress_end(void);

#endif
