/* This file is linked into a copy of the example with --wrap, to show that the example's
 * comparisons can fail. It gives the litmap a mirrored camera matrix. */
#include <hiz.h>

hiz_status real_rebuild(hiz_litmap *litmap,
                        const hiz_litmap_rebuild_desc *desc) __asm__("__real_hiz_litmap_rebuild");
hiz_status faulty_rebuild(hiz_litmap *litmap,
                          const hiz_litmap_rebuild_desc *desc) __asm__("__wrap_hiz_litmap_rebuild");

hiz_status faulty_rebuild(hiz_litmap *litmap, const hiz_litmap_rebuild_desc *desc)
{
    float mirrored[16];
    for (int i = 0; i < 16; i++)
        mirrored[i] = i % 4 == 0 ? -desc->camera_matrix[i] : desc->camera_matrix[i];
    hiz_litmap_rebuild_desc faulty = *desc;
    faulty.camera_matrix = mirrored;
    return real_rebuild(litmap, &faulty);
}
