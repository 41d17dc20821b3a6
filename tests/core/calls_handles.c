/* The steps that create, change and destroy handles. */
#include "tests/core/calls.h"

static void drop_reference(pyramid_slot *slot)
{
    hiz_pyramid_destroy(slot->reference);
    slot->reference = NULL;
}

static uint32_t random_side(sequence *s)
{
    return (uint32_t)random_scale(&s->random, 3, 200);
}

static uint32_t wrong_side(sequence *s)
{
    return random_chance(&s->random, 0.5) ? 0 : fixture.capabilities.max_size + 1;
}

void replace_pyramid(sequence *s)
{
    rng *r = &s->random;
    pyramid_slot *slot = ANY_OF(s, pyramids);
    hiz_pyramid_destroy(slot->handle);
    slot->handle = NULL;
    drop_reference(slot);
    if (!s->context)
        return;

    hiz_pyramid_desc *desc = &slot->desc;
    *desc = *HIZ_DESC(hiz_pyramid_desc, .conventions = &gl_conventions);
    desc->kind = random_chance(r, 0.25) ? HIZ_KIND_NBUFFER : HIZ_KIND_HIZ;
    desc->width = random_side(s);
    desc->height = random_side(s);
    desc->block_size = 2U << random_below(r, 2);
    const bool is_mistaken = makes_mistake(s);
    if (is_mistaken && random_chance(r, 0.5))
        desc->block_size = 3;
    else if (is_mistaken)
        desc->height = wrong_side(s);
    assert_outcome(s, hiz_pyramid_create(s->context, desc, &slot->handle), is_mistaken);
    assert_int_equal(!slot->handle, is_mistaken);
}

void replace_hierarchy(sequence *s)
{
    hierarchy_slot *slot = ANY_OF(s, hierarchies);
    hiz_hierarchy_destroy(slot->handle);
    hiz_hierarchy_destroy(slot->reference);
    *slot = (hierarchy_slot){.count = random_count(s)};
    if (!s->context)
        return;

    const box *boxes = random_boxes(&s->random, slot->count);
    hiz_array bounds = *HIZ_DESC(hiz_array, .memory = boxes);
    const hiz_objects *objects = HIZ_DESC(hiz_objects, .count = slot->count, .bounds = &bounds);
    assert_ok(hiz_hierarchy_create(fixture.context, objects, &slot->reference));
    if (random_chance(&s->random, 0.5))
        bounds = *HIZ_DESC(hiz_array, .buffer = make_buffer(boxes, slot->count * sizeof *boxes));
    const bool is_mistaken = makes_mistake(s);
    bounds.stride = is_mistaken ? sizeof *boxes + 2 : 0;
    assert_outcome(s, hiz_hierarchy_create(s->context, objects, &slot->handle), is_mistaken);
}

void replace_history(sequence *s)
{
    history_slot *slot = ANY_OF(s, histories);
    hiz_history_destroy(slot->handle);
    *slot = (history_slot){0};
    if (s->context)
        assert_outcome(s, hiz_history_create(s->context, &slot->handle), false);
}

void replace_readback(sequence *s)
{
    readback_slot *slot = ANY_OF(s, readbacks);
    hiz_readback_destroy(slot->handle);
    const bool is_mistaken = makes_mistake(s);
    *slot =
        (readback_slot){.slot_count = is_mistaken ? 65 : 1 + random_below(&s->random, MAX_TICKETS)};
    if (s->context)
        assert_outcome(s, hiz_readback_create(s->context, slot->slot_count, &slot->handle),
                       is_mistaken);
}

void resize(sequence *s)
{
    pyramid_slot *slot = ANY_OF(s, pyramids);
    if (!slot->handle)
        return;
    const bool is_mistaken = makes_mistake(s), stays = random_chance(&s->random, 0.3);
    const uint32_t width = is_mistaken ? wrong_side(s) : stays ? slot->desc.width : random_side(s);
    const uint32_t height = stays ? slot->desc.height : random_side(s);
    assert_outcome(s, hiz_pyramid_resize(slot->handle, width, height), is_mistaken);
    if (!is_mistaken && (width != slot->desc.width || height != slot->desc.height)) {
        slot->desc.width = width;
        slot->desc.height = height;
        drop_reference(slot);
    }
    assert_int_equal(pyramid_info(slot->handle).width, slot->desc.width);
}

void invalidate(sequence *s)
{
    pyramid_slot *slot = ANY_OF(s, pyramids);
    if (slot->handle)
        assert_outcome(s, hiz_pyramid_invalidate(slot->handle), false);
    drop_reference(slot);
}

static void spoil_rebuild(sequence *s, hiz_rebuild_desc *desc, hiz_depth_source *source,
                          matrix *world_to_clip)
{
    const uint32_t mistake = random_below(&s->random, 5);
    if (mistake == 0)
        world_to_clip->m[random_below(&s->random, 16)] = NAN;
    else if (mistake == 1)
        source->viewport[2]++;
    else if (mistake == 2)
        source->layer = 1;
    else if (mistake == 3)
        source->depth_bits = 23;
    else
        desc->world_to_clip = NULL;
}

void rebuild(sequence *s)
{
    pyramid_slot *slot = ANY_OF(s, pyramids);
    if (!slot->handle)
        return;
    const uint32_t width = slot->desc.width, height = slot->desc.height;
    const image picture = random_walls(&s->random, width, height);
    matrix world_to_clip = *scene_matrix();
    world_to_clip.m[12] += (float)random_between(&s->random, -0.3, 0.3);
    hiz_depth_source source =
        *HIZ_DESC(hiz_depth_source, .kind = HIZ_SOURCE_MEMORY, .memory = picture.depths,
                  .viewport = {0, 0, width, height});
    hiz_rebuild_desc desc =
        *HIZ_DESC(hiz_rebuild_desc, .source = &source, .world_to_clip = world_to_clip.m);

    drop_reference(slot);
    const bool is_mistaken = makes_mistake(s);
    if (!is_mistaken) {
        assert_ok(hiz_pyramid_create(fixture.context, &slot->desc, &slot->reference));
        assert_ok(hiz_pyramid_rebuild(slot->reference, &desc));
    }
    if (random_chance(&s->random, 0.6))
        source = *HIZ_DESC(
            hiz_depth_source, .viewport = {0, 0, width, height},
            .name = make_depth_texture(GL_DEPTH_COMPONENT32F, width, height, picture.depths));
    if (is_mistaken)
        spoil_rebuild(s, &desc, &source, &world_to_clip);
    assert_outcome(s, hiz_pyramid_rebuild(slot->handle, &desc), is_mistaken);
}

void destroy_all(sequence *s)
{
    enum { KINDS = 4, CONTEXT = KINDS * SLOTS };
    for (uint32_t left = (2U << CONTEXT) - 1; left;) {
        const uint32_t pick = random_below(&s->random, CONTEXT + 1), slot = pick / KINDS;
        if (!(left >> pick & 1))
            continue;
        left ^= 1U << pick;
        if (pick == CONTEXT)
            hiz_context_destroy(s->context);
        else if (pick % KINDS == 0)
            hiz_pyramid_destroy(s->pyramids[slot].handle);
        else if (pick % KINDS == 1)
            hiz_hierarchy_destroy(s->hierarchies[slot].handle);
        else if (pick % KINDS == 2)
            hiz_history_destroy(s->histories[slot].handle);
        else
            hiz_readback_destroy(s->readbacks[slot].handle);
    }
    for (int slot = 0; slot < SLOTS; slot++) {
        drop_reference(&s->pyramids[slot]);
        hiz_hierarchy_destroy(s->hierarchies[slot].reference);
    }
}
