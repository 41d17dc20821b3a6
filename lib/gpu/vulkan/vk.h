/* The inside of the Vulkan back end. Each file calls only those that are listed before it. */
#ifndef HIZ_VK_H
#define HIZ_VK_H

#include "lib/gpu/backend.h"
#include "lib/gpu/vulkan/open.h"

typedef struct hiz_vk_block hiz_vk_block;
typedef struct hiz_vk_resource hiz_vk_resource;
typedef struct hiz_vk_pool hiz_vk_pool;

/* A buffer or an image of the library's own. Its hiz_gpu_handle is its address. */
struct hiz_vk_resource {
    hiz_vk_resource *next; /* of all resources */
    /* The owner's, and one for each set-up step that copies from it. With none, it is destroyed
     * once `last_serial` has finished. */
    uint32_t references;
    uint64_t last_serial;

    hiz_vk_block *block;
    hiz_vk_resource *next_in_block; /* by offset */
    VkDeviceSize offset, size;
    char *mapping;

    VkBuffer buffer;
    /* An upload buffer has no memory of its own, but is the latest range of a transient one. */
    VkBuffer upload_buffer;
    VkDeviceSize upload_offset;

    VkImage image;
    VkImageSubresourceRange whole;
    uint32_t view_count;
    VkImageView views[]; /* of the whole image; then, for a mipmap, of each layer of each level */
};

/* A step that later frames rely on: a fill, a copy, or without a buffer, a new image's layout. */
typedef struct {
    uint32_t number; /* counts up from 1, and wraps */
    hiz_vk_resource *to, *from;
    VkDeviceSize from_offset, to_offset, size;
} hiz_vk_step;

/* Of a transient buffer. */
typedef struct {
    VkBuffer buffer;
    VkDeviceSize offset;
    char *mapping;
} hiz_vk_range;

typedef union {
    VkDescriptorSet set; /* of a dispatch */
    hiz_vk_range texels; /* to write to a texture */
} hiz_vk_prepared;

typedef struct {
    hiz_gpu gpu;
    GladVulkanContext fn;
    VkDevice device;
    VkPipelineCache pipeline_cache;
    VkAllocationCallbacks callbacks;
    const VkAllocationCallbacks *allocator; /* those callbacks, or NULL */
    hiz_vulkan_flush flush;
    void *flush_user;
    VkPhysicalDeviceMemoryProperties memory;
    VkDeviceSize transient_alignment;
    VkAccessFlags draw_accesses; /* by which the host's draws and dispatches may read an output */
    VkSampler sampler;
    hiz_buffer zeros; /* for the storage bindings that a dispatch will not touch */

    VkCommandBuffer command_buffer; /* NULL outside a recording */
    uint64_t serial, finished_serial;

    hiz_vk_block *blocks;
    hiz_vk_resource *resources;
    uint32_t resource_count;
    bool has_garbage;                             /* some resource has no references */
    hiz_vk_pool *buffer_pools, *descriptor_pools; /* the first of each is in use */

    hiz_vk_step *steps;
    uint32_t step_count, step_capacity, recorded_steps, last_step_number;
    hiz_buffer progress; /* the GPU writes the number of the last step that it has run */

    hiz_vk_prepared *prepared; /* for each command of the list that is being recorded */
    uint32_t prepared_capacity;
} hiz_vk;

static inline hiz_vk *hiz_vk_of(hiz_gpu *gpu)
{
    return (hiz_vk *)gpu;
}

static inline hiz_vk_resource *hiz_vk_resource_of(hiz_gpu_handle handle)
{
    return (hiz_vk_resource *)(uintptr_t)handle; /* NOLINT(performance-no-int-to-ptr) */
}

static inline bool hiz_vk_succeeded(hiz_vk *vk, VkResult result)
{
    vk->gpu.has_lost_device |= result == VK_ERROR_DEVICE_LOST;
    return result == VK_SUCCESS;
}

/* ---- device.c ---- */

hiz_status hiz_vk_load(hiz_vk *vk, const hiz_vulkan_desc *desc);
VkFormat hiz_vk_format(hiz_format format);

/* ---- memory.c ---- */

typedef enum { HIZ_VK_DEVICE, HIZ_VK_TO_DEVICE, HIZ_VK_TO_HOST } hiz_vk_placement;

/* Gives memory to a resource that has a buffer or an image, and binds it. */
bool hiz_vk_allocate(hiz_vk *vk, hiz_vk_resource *resource, hiz_vk_placement placement);
void hiz_vk_free(hiz_vk *vk, hiz_vk_resource *resource);

/* ---- resources.c ---- */

/* These return NULL if memory runs out. The result has one reference. */
hiz_vk_resource *hiz_vk_new_resource(hiz_vk *vk, uint32_t view_count);
hiz_vk_resource *hiz_vk_new_buffer(hiz_vk *vk, VkDeviceSize size, hiz_vk_placement placement);
/* Destroys at once a resource that no command has used. */
void hiz_vk_destroy_unused(hiz_vk *vk, hiz_vk_resource *resource);
/* Destroys those without references whose recordings have finished. */
void hiz_vk_collect_garbage(hiz_vk *vk);
void hiz_vk_destroy_resources(hiz_vk *vk);

/* ---- barriers.c ---- */

/* After all that came before on the queue. */
void hiz_vk_record_entry_barrier(hiz_vk *vk);
/* Between the library's own commands, before these HIZ_USE_*. */
void hiz_vk_record_barrier(hiz_vk *vk, uint32_t uses);
/* Before these HIZ_USE_* in all that follows on the queue, and if need be before the CPU. */
void hiz_vk_record_exit_barrier(hiz_vk *vk, uint32_t uses, bool is_read_by_cpu);
/* Changes the layout of one of the library's images, after the entry barrier. */
void hiz_vk_record_layout(hiz_vk *vk, const hiz_vk_resource *image, VkImageLayout from,
                          VkImageLayout to);

/* ---- set_up.c ---- */

bool hiz_vk_reserve_steps(hiz_vk *vk, uint32_t more);
/* There must be room for it. */
void hiz_vk_add_step(hiz_vk *vk, hiz_vk_step step);
/* Records the steps that this serial does not have yet, if there is a command buffer. */
void hiz_vk_record_steps(hiz_vk *vk);
/* Forgets the steps that the GPU has run. */
void hiz_vk_confirm_steps(hiz_vk *vk);
void hiz_vk_release(hiz_vk *vk, hiz_vk_resource *resource);

/* ---- transient.c: memory and descriptor sets that last until this serial has finished ---- */

/* Makes the first of each, so that a frame after a warm-up need not. */
bool hiz_vk_create_pools(hiz_vk *vk);
bool hiz_vk_take_range(hiz_vk *vk, VkDeviceSize size, hiz_vk_range *range);
bool hiz_vk_take_set(hiz_vk *vk, VkDescriptorSetLayout layout, VkDescriptorSet *set);
/* Their buffers go with the other resources. */
void hiz_vk_destroy_pools(hiz_vk *vk);

/* ---- recordings.c ---- */

/* Has the host submit and wait, unless that serial has finished. */
hiz_status hiz_vk_wait_for_serial(hiz_vk *vk, uint64_t serial);
hiz_fence hiz_vk_create_fence(hiz_gpu *gpu);
hiz_status hiz_vk_wait(hiz_gpu *gpu, hiz_fence fence, uint64_t timeout_ns);
void hiz_vk_release_fence(hiz_gpu *gpu, hiz_fence fence);

/* ---- buffers.c ---- */

hiz_status hiz_vk_import_buffer(hiz_gpu *gpu, const char *name, const hiz_array *array,
                                hiz_buffer *buffer);
bool hiz_vk_create_buffer(hiz_gpu *gpu, hiz_buffer *buffer, const char *label);
void hiz_vk_release_buffer(hiz_gpu *gpu, const hiz_buffer *buffer);
bool hiz_vk_write_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset, uint64_t size,
                         const void *data);
bool hiz_vk_upload(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t size, const void *data);
hiz_status hiz_vk_read_buffer(hiz_gpu *gpu, const hiz_buffer *buffer, uint64_t offset,
                              uint64_t size, void *data);
/* A binding with a size of 0 is the whole buffer. */
VkDescriptorBufferInfo hiz_vk_buffer_info(const hiz_binding *binding);

/* ---- textures.c ---- */

hiz_status hiz_vk_import_depth(hiz_gpu *gpu, const hiz_depth_source *source, hiz_host_depth *depth);
bool hiz_vk_create_texture(hiz_gpu *gpu, hiz_texture *texture, const char *label);
void hiz_vk_release_texture(hiz_gpu *gpu, const hiz_texture *texture);
hiz_depth_source hiz_vk_describe_source(const hiz_texture *texture);
VkDescriptorImageInfo hiz_vk_image_info(const hiz_vk *vk, const hiz_binding *binding);

/* ---- pipelines.c ---- */

typedef struct {
    hiz_pipeline pipeline;
    uint32_t bindings; /* as in hiz_spirv */
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline handle;
} hiz_vk_pipeline;

VkDescriptorType hiz_vk_descriptor_type(uint32_t binding);
hiz_status hiz_vk_start_pipeline(hiz_gpu *gpu, hiz_pipeline *pipeline);
hiz_status hiz_vk_await_pipeline(hiz_gpu *gpu, hiz_pipeline *pipeline);
void hiz_vk_release_pipeline(hiz_gpu *gpu, hiz_pipeline *pipeline);

/* ---- descriptors.c ---- */

/* Makes the set that a dispatch needs, with its parameters. */
bool hiz_vk_make_set(hiz_vk *vk, const hiz_command *command, VkDescriptorSet *set);

/* ---- submit.c ---- */

bool hiz_vk_reserve_prepared(hiz_vk *vk, uint32_t count);
hiz_status hiz_vk_submit(hiz_gpu *gpu, const hiz_command *commands, uint32_t count,
                         uint32_t last_barrier);

#endif
