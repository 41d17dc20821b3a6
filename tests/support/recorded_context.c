#include "tests/support/recorded_context.h"

hiz_context_desc recorded_context_desc(void)
{
    hiz_context_desc desc = fixture.desc;
    desc.get_proc_address = recorder_get_proc_address;
    return desc;
}

static void join_recorder(uint32_t flags)
{
    hiz_context_desc desc = recorded_context_desc();
    desc.flags = flags;
    if (hiz_context_create(&desc, &fixture.context) != HIZ_OK)
        fail_msg("%s", desc.message);
    assert_ok(hiz_context_get_capabilities(fixture.context, &fixture.capabilities));
}

static void restore_fixture(void *saved)
{
    hiz_context_destroy(fixture.context);
    fixture = *(test_fixture *)saved;
}

void use_new_context(uint32_t flags)
{
    test_fixture *saved = scratch(1, sizeof *saved);
    *saved = fixture;
    release_later(restore_fixture, saved);
    join_recorder(flags);
}

int use_recorder(void **state)
{
    (void)state;
    hiz_context_destroy(fixture.context);
    join_recorder(0);
    return 0;
}

static void reset_quirks(void *unused)
{
    (void)unused;
    recorder.quirks = (recorder_quirks){0};
}

void set_quirks(recorder_quirks quirks)
{
    recorder.quirks = quirks;
    release_later(reset_quirks, NULL);
}

static void stop_watching(void *unused)
{
    (void)unused;
    recorder_watch_barriers(false);
}

void watch_barriers(void)
{
    recorder_watch_barriers(true);
    release_later(stop_watching, NULL);
}
