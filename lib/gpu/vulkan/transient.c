/* Pools that are filled from start to end, and emptied once their last serial has finished. */
#include "lib/gpu/vulkan/vk.h"

#include "lib/base/numbers.h"
#include "lib/gpu/vulkan/spirv.h"

#include <stdlib.h>

enum { LEAST_POOL_BYTES = 256 << 10, SETS_PER_POOL = 128 };

struct hiz_vk_pool {
    hiz_vk_pool *next;
    uint64_t last_serial;
    VkDeviceSize used, capacity; /* in bytes or in sets */
    hiz_vk_resource *buffer;
    VkDescriptorPool descriptors;
};

static bool is_idle(const hiz_vk *vk, const hiz_vk_pool *pool)
{
    return pool->last_serial <= vk->finished_serial;
}

/* Moves an idle pool with that capacity to the front, and empties it. */
static bool reuse_idle(const hiz_vk *vk, hiz_vk_pool **pools, VkDeviceSize size)
{
    hiz_vk_pool **link = pools;
    while (*link && !(is_idle(vk, *link) && (*link)->capacity >= size))
        link = &(*link)->next;
    hiz_vk_pool *pool = *link;
    if (!pool)
        return false;
    *link = pool->next;
    pool->next = *pools;
    pool->used = 0;
    *pools = pool;
    return true;
}

/* The idle ones are all too small by now. */
static void free_idle_buffers(hiz_vk *vk)
{
    for (hiz_vk_pool **link = &vk->buffer_pools; *link;) {
        hiz_vk_pool *pool = *link;
        if (is_idle(vk, pool)) {
            *link = pool->next;
            hiz_vk_destroy_unused(vk, pool->buffer);
            free(pool);
        } else {
            link = &pool->next;
        }
    }
}

static bool add_buffer_pool(hiz_vk *vk, VkDeviceSize size)
{
    free_idle_buffers(vk);
    VkDeviceSize capacity = LEAST_POOL_BYTES + size + size / 2;
    hiz_vk_pool *pool = malloc(sizeof *pool);
    hiz_vk_resource *buffer = pool ? hiz_vk_new_buffer(vk, capacity, HIZ_VK_TO_DEVICE) : NULL;
    if (!buffer) {
        free(pool);
        return false;
    }
    *pool = (hiz_vk_pool){.next = vk->buffer_pools, .capacity = capacity, .buffer = buffer};
    vk->buffer_pools = pool;
    return true;
}

/* A pool that is idle starts again, so a host with no frame in flight needs only one. */
static bool can_go_on(const hiz_vk *vk, const hiz_vk_pool *pool, VkDeviceSize size)
{
    return pool && !is_idle(vk, pool) && pool->used + size <= pool->capacity;
}

bool hiz_vk_take_range(hiz_vk *vk, VkDeviceSize size, hiz_vk_range *range)
{
    size = hiz_divide_up(size, vk->transient_alignment) * vk->transient_alignment;
    if (!can_go_on(vk, vk->buffer_pools, size) && !reuse_idle(vk, &vk->buffer_pools, size) &&
        !add_buffer_pool(vk, size))
        return false;
    hiz_vk_pool *pool = vk->buffer_pools;
    *range = (hiz_vk_range){pool->buffer->buffer, pool->used, pool->buffer->mapping + pool->used};
    pool->used += size;
    pool->last_serial = vk->serial;
    return true;
}

/* Each set has room for every binding, so only the number of sets can run out. */
static bool add_descriptor_pool(hiz_vk *vk)
{
    const VkDescriptorPoolSize sizes[] = {
        {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SETS_PER_POOL * HIZ_SPIRV_UNIFORMS},
        {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
         SETS_PER_POOL * (HIZ_SPIRV_TEXTURES - HIZ_SPIRV_UNIFORMS)},
        {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
         SETS_PER_POOL * (HIZ_SPIRV_IMAGES - HIZ_SPIRV_TEXTURES)},
        {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SETS_PER_POOL * vk->gpu.limits.images}};
    const VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = SETS_PER_POOL,
                                             .poolSizeCount = sizeof sizes / sizeof *sizes,
                                             .pPoolSizes = sizes};
    hiz_vk_pool *pool = calloc(1, sizeof *pool);
    if (!pool || !hiz_vk_succeeded(vk, vk->fn.CreateDescriptorPool(vk->device, &info, vk->allocator,
                                                                   &pool->descriptors))) {
        free(pool);
        return false;
    }
    pool->next = vk->descriptor_pools;
    pool->capacity = SETS_PER_POOL;
    vk->descriptor_pools = pool;
    return true;
}

bool hiz_vk_take_set(hiz_vk *vk, VkDescriptorSetLayout layout, VkDescriptorSet *set)
{
    if (!can_go_on(vk, vk->descriptor_pools, 1)) {
        if (reuse_idle(vk, &vk->descriptor_pools, 1))
            vk->fn.ResetDescriptorPool(vk->device, vk->descriptor_pools->descriptors, 0);
        else if (!add_descriptor_pool(vk))
            return false;
    }
    hiz_vk_pool *pool = vk->descriptor_pools;
    const VkDescriptorSetAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = pool->descriptors,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &layout};
    pool->used++;
    pool->last_serial = vk->serial;
    return hiz_vk_succeeded(vk, vk->fn.AllocateDescriptorSets(vk->device, &info, set));
}

bool hiz_vk_create_pools(hiz_vk *vk)
{
    return add_buffer_pool(vk, 0) && add_descriptor_pool(vk);
}

static void destroy_list(hiz_vk *vk, hiz_vk_pool *pool)
{
    while (pool) {
        hiz_vk_pool *next = pool->next;
        if (!vk->gpu.is_lost)
            vk->fn.DestroyDescriptorPool(vk->device, pool->descriptors, vk->allocator);
        free(pool);
        pool = next;
    }
}

void hiz_vk_destroy_pools(hiz_vk *vk)
{
    destroy_list(vk, vk->buffer_pools);
    destroy_list(vk, vk->descriptor_pools);
}
