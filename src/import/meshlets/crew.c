#include "import/meshlets/crew.h"

typedef struct shift {
    crew_member *members;
    crew_task *task;
    const void *context;
} shift;

bool ulna_crew_create(uint32_t threads, ulna_arena *arena, meshlets_crew *crew, ulna_error *error) {
    const uint32_t count = ulna_pool_thread_count(threads);
    *crew = (meshlets_crew){.members = ULNA_NEW(arena, count, crew_member, error)};
    crew->count = crew->members ? count : 0;
    return crew->members && ulna_pool_create(count, &crew->pool, error) == ULNA_OK;
}

void ulna_crew_destroy(meshlets_crew *crew) {
    ulna_pool_destroy(crew->pool);
    ulna_crew_clear(crew);
}

static void work(const void *context, uint32_t first, uint32_t end, uint32_t worker) {
    const shift *now = context;
    crew_member *member = &now->members[worker];
    bool done = member->error.code == ULNA_OK;
    for (uint32_t index = first; done && index < end; index++) {
        done = now->task(now->context, index, member);
        ulna_arena_release(&member->scratch);
    }
}

bool ulna_crew_run(const meshlets_crew *crew, crew_task *task, const void *context, uint32_t count,
                   ulna_error *error) {
    const shift now = {crew->members, task, context};
    const ulna_job_desc job = {
        .run = work, .context = &now, .count = count, .grain = 1, .name = "ulna meshlets"};
    if (count == 1) { /* Not worth waking anyone. */
        work(&now, 0, 1, 0);
    } else {
        ulna_pool_wait(crew->pool, ulna_pool_scheduler(crew->pool).submit(crew->pool, &job, 0));
    }
    for (const crew_member *member = crew->members; member < crew->members + crew->count;
         member++) {
        if (member->error.code != ULNA_OK) {
            ulna_error_set(error, member->error.code, "%s", member->error.message);
            return false;
        }
    }
    return true;
}

void ulna_crew_clear(const meshlets_crew *crew) {
    for (uint32_t i = 0; i < crew->count; i++) {
        ulna_arena_release(&crew->members[i].results);
    }
}
