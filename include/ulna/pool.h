/**
 * A pool of threads, for a host that has no scheduler of its own. Link ulna::pool.
 *
 * Any thread may submit and wait, but a job may do neither.
 */
#ifndef ULNA_POOL_H
#define ULNA_POOL_H

#include "ulna/jobs.h"

#define ULNA_MAX_POOL_THREADS 64

typedef struct ulna_pool ulna_pool;

/** What a `thread_count` comes to: 0 is one for each processor, and the limit above holds. */
ULNA_API uint32_t ulna_pool_thread_count(uint32_t thread_count);

/**
 * A thread that waits does work too, and is one of `thread_count`; so with 1, jobs run only during
 * a wait. If the system refuses to start a thread, the pool goes on with fewer.
 */
ULNA_API ulna_result ulna_pool_create(uint32_t thread_count, ulna_pool **pool, ulna_error *error);

/** Finishes every job first. */
ULNA_API void ulna_pool_destroy(ulna_pool *pool);

/** Its `submit` returns at once, unless 256 jobs are queued: it then waits for the oldest. */
ULNA_API ulna_scheduler ulna_pool_scheduler(ulna_pool *pool);

/** Returns when the job is done. A handle may be waited for again, at any later time. */
ULNA_API void ulna_pool_wait(ulna_pool *pool, ulna_job_handle job);

#endif
