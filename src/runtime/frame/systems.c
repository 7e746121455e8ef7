/* The systems: what they touch, and running them here or as jobs. */
#include "runtime/frame/frame.h"

#include <assert.h>

/* Some tens of microseconds of work. */
enum { CHARACTERS_IN_A_RANGE = 32 };

ulna_access ulna_systems_access(uint32_t systems) {
    systems = systems ? systems : ULNA_SYSTEM_ALL;
    /* Any of them may have to pose a character, and find its skeleton by its figure. */
    ulna_access access = {ULNA_DATA_SOURCES | ULNA_DATA_LOGIC | ULNA_DATA_OBJECTS, ULNA_DATA_POSES};
    if (systems & ULNA_SYSTEM_ANIMATE) {
        access.writes |= ULNA_DATA_LOGIC;
    }
    if (systems & (ULNA_SYSTEM_PROCESS | ULNA_SYSTEM_SKIN)) {
        access.reads |= ULNA_DATA_TARGETS;
    }
    if (systems & ULNA_SYSTEM_SKIN) {
        access.writes |= ULNA_DATA_OBJECTS | ULNA_DATA_RENDERER;
    }
    access.reads &= ~access.writes;
    return access;
}

/* Before the first ulna_frame_begin there is no buffer, and ulna_frame_end says so. */
static bool is_early(const ulna_update *update) {
    return ulna_update_systems(update) & ULNA_SYSTEM_SKIN && update->frame->number == 0;
}

void ulna_frame_run(const ulna_update *update) {
    if (is_early(update)) {
        return;
    }
    if (ulna_update_systems(update) & ULNA_SYSTEM_SKIN) {
        ulna_frame_join(update);
    }
    ulna_characters_update(update, 0, update->character_count,
                           update->frame->desc.scheduler.worker_count);
}

static void run_join(const void *context, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    if (first < end) {
        ulna_frame_join(context);
    }
}

static void run_characters(const void *context, uint32_t first, uint32_t end, uint32_t worker) {
    const ulna_update *update = context;
    assert(worker < update->frame->desc.scheduler.worker_count);
    ulna_characters_update(update, first, end, worker);
}

ulna_job_handle ulna_frame_schedule(const ulna_update *update, ulna_job_handle dependency) {
    const ulna_scheduler *scheduler = &update->frame->desc.scheduler;
    if (!scheduler->submit || is_early(update)) {
        ulna_frame_run(update);
        return dependency;
    }
    if (ulna_update_systems(update) & ULNA_SYSTEM_SKIN) {
        const ulna_job_desc join = {
            .run = run_join,
            .context = update,
            .count = 1,
            .grain = 1,
            .access = {ULNA_DATA_SOURCES, ULNA_DATA_OBJECTS | ULNA_DATA_RENDERER},
            .name = "ulna join"};
        dependency = scheduler->submit(scheduler->user, &join, dependency);
    }
    const ulna_job_desc characters = {.run = run_characters,
                                      .context = update,
                                      .count = update->character_count,
                                      .grain = CHARACTERS_IN_A_RANGE,
                                      .access = ulna_systems_access(update->systems),
                                      .name = "ulna characters"};
    return scheduler->submit(scheduler->user, &characters, dependency);
}
