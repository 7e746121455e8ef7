/** How ulna's work reaches the host's threads. ulna/pool.h is a ready scheduler. */
#ifndef ULNA_JOBS_H
#define ULNA_JOBS_H

#include "ulna/base.h"

/** Whatever the scheduler knows a job by. ulna only passes it on; 0 is a job that is done. */
typedef uint64_t ulna_job_handle;

/** What a job touches, as bits that its maker defines. */
typedef struct ulna_access {
    uint32_t reads;
    uint32_t writes; /**< May be read too. */
} ulna_access;

/** A loop over `count` items, which may be cut into ranges anywhere and run in any order. */
typedef struct ulna_job_desc {
    /** Does items [first, end). Calls that overlap in time have different `worker` numbers. */
    void (*run)(const void *context, uint32_t first, uint32_t end, uint32_t worker);
    const void *context;
    uint32_t count; /**< May be 0: the job is then done when its dependency is. */
    uint32_t grain; /**< Fewer items than this are not worth a range of their own. */
    ulna_access access;
    const char *name; /**< For a profiler. It lasts for ever. */
} ulna_job_desc;

typedef struct ulna_scheduler {
    /** Copies `job`, and starts it once `dependency` is done. It may also run it on the spot. */
    ulna_job_handle (*submit)(void *user, const ulna_job_desc *job, ulna_job_handle dependency);
    void *user;
    uint32_t worker_count; /**< Worker numbers are below this. */
} ulna_scheduler;

#endif
