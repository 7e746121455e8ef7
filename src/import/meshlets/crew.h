/* The threads that share a step's tasks. What comes out does not depend on who does which. */
#ifndef ULNA_IMPORT_MESHLETS_CREW_H
#define ULNA_IMPORT_MESHLETS_CREW_H

#include "import/base/arena.h"
#include "ulna/pool.h"

typedef struct crew_member {
    ulna_arena results; /* Kept until ulna_crew_clear. */
    ulna_arena scratch; /* Released after each task. */
    ulna_error error;
} crew_member;

typedef struct meshlets_crew {
    ulna_pool *pool;
    crew_member *members;
    uint32_t count;
} meshlets_crew;

/* False, with the member's error filled. */
typedef bool crew_task(const void *context, uint32_t index, crew_member *member);

/* `threads` is as for a pool. Destroy the crew even if this fails. */
bool ulna_crew_create(uint32_t threads, ulna_arena *arena, meshlets_crew *crew, ulna_error *error);
void ulna_crew_destroy(meshlets_crew *crew);

/* Returns when all are done. After a failure, the crew is of no more use. */
bool ulna_crew_run(const meshlets_crew *crew, crew_task *task, const void *context, uint32_t count,
                   ulna_error *error);

void ulna_crew_clear(const meshlets_crew *crew);

#endif
