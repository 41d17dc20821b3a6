/* Derives a command list's barriers from what its commands read and write. */
#include "lib/gpu/backend.h"

static bool is_texture(const hiz_binding *binding)
{
    return binding->use & (HIZ_USE_SAMPLED | HIZ_USE_IMAGE | HIZ_USE_TEXTURE_TRANSFER);
}

static hiz_gpu_handle handle_of(const hiz_binding *binding)
{
    return is_texture(binding) ? binding->texture.handle : binding->buffer.handle;
}

static bool are_separate_images(const hiz_binding *a, const hiz_binding *b)
{
    if (a->use != HIZ_USE_IMAGE || b->use != HIZ_USE_IMAGE)
        return false;
    bool are_single_layers = a->layer != HIZ_ALL_LAYERS && b->layer != HIZ_ALL_LAYERS;
    return a->level != b->level || (are_single_layers && a->layer != b->layer);
}

static bool conflict(const hiz_binding *a, const hiz_binding *b)
{
    return (a->access == HIZ_WRITES || b->access == HIZ_WRITES) && handle_of(a) == handle_of(b) &&
           is_texture(a) == is_texture(b) && !are_separate_images(a, b);
}

/* Looks back from a binding's command, until it meets a conflict or a barrier for that use. */
static bool must_wait(const hiz_command *commands, uint32_t index, const hiz_binding *binding)
{
    while (index-- > 0) {
        const hiz_command *earlier = &commands[index];
        for (uint32_t i = 0; i < earlier->binding_count; i++)
            if (conflict(&earlier->bindings[i], binding))
                return true;
        if (earlier->barrier & binding->use)
            return false;
    }
    /* The host's earlier draws may still be reading what is about to be written. What was written
     * before this list is already behind a barrier. */
    return binding->access == HIZ_WRITES;
}

/* How a later call or the host may read a resource without a barrier of its own. A transfer always
 * has one, because it also writes. */
static uint32_t later_uses(const hiz_binding *binding)
{
    if (is_texture(binding)) {
        bool is_exported = binding->texture.desc.usage == HIZ_TEXTURE_EXPORTED;
        return HIZ_USE_SAMPLED | HIZ_USE_IMAGE | (is_exported ? HIZ_USE_TEXTURE_TRANSFER : 0);
    }
    if (binding->buffer.usage == HIZ_BUFFER_READBACK || binding->buffer.usage == HIZ_BUFFER_MAPPED)
        return HIZ_USE_BUFFER_TRANSFER;
    bool is_imported = binding->buffer.usage == HIZ_BUFFER_IMPORTED;
    return HIZ_USE_STORAGE | HIZ_USE_UNIFORM |
           (is_imported ? HIZ_USE_BUFFER_TRANSFER | HIZ_USE_HOST_BUFFER : 0);
}

uint32_t hiz_derive_barriers(hiz_command *commands, uint32_t count)
{
    uint32_t owed = 0;
    for (uint32_t index = 0; index < count; index++) {
        hiz_command *command = &commands[index];
        uint32_t owed_by_command = 0;
        command->barrier = 0;
        for (uint32_t i = 0; i < command->binding_count; i++) {
            const hiz_binding *binding = &command->bindings[i];
            if (!handle_of(binding))
                continue;
            if (!(command->barrier & binding->use) && must_wait(commands, index, binding))
                command->barrier |= binding->use;
            if (binding->access == HIZ_WRITES)
                owed_by_command |= later_uses(binding);
        }
        owed = (owed & ~command->barrier) | owed_by_command;
    }
    return owed;
}
