/* One lock guards a ring of jobs. It is taken once for a range of items, so it is seldom busy. */
#include "ulna/pool.h"

#include "runtime/base/error.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { QUEUE_SIZE = 256 };

typedef struct queued_job {
    ulna_job_desc desc;
    ulna_job_handle dependency;
    uint32_t started, finished; /* Items. */
    bool done;
} queued_job;

struct ulna_pool {
    pthread_t threads[ULNA_MAX_POOL_THREADS];
    uint32_t worker_count; /* Worker 0 is whichever thread waits. */
    uint32_t thread_count;

    pthread_mutex_t lock; /* Guards what follows. */
    pthread_cond_t changed;
    uint32_t workers_named;
    bool waiter_works;
    bool closing;
    ulna_job_handle oldest, next; /* Handles count from 1. Those before `oldest` are done. */
    queued_job jobs[QUEUE_SIZE];
};

static bool is_done(const ulna_pool *pool, ulna_job_handle handle) {
    assert(handle < pool->next);
    return handle < pool->oldest || pool->jobs[handle % QUEUE_SIZE].done;
}

/* A dependency is always the older job, so one pass settles whole chains of empty jobs. */
static void settle(ulna_pool *pool) {
    for (ulna_job_handle handle = pool->oldest; handle < pool->next; handle++) {
        queued_job *job = &pool->jobs[handle % QUEUE_SIZE];
        job->done = job->finished == job->desc.count && is_done(pool, job->dependency);
    }
    while (pool->oldest < pool->next && is_done(pool, pool->oldest)) {
        pool->oldest++;
    }
    pthread_cond_broadcast(&pool->changed);
}

static queued_job *find_work(ulna_pool *pool) {
    for (ulna_job_handle handle = pool->oldest; handle < pool->next; handle++) {
        queued_job *job = &pool->jobs[handle % QUEUE_SIZE];
        if (job->started < job->desc.count && is_done(pool, job->dependency)) {
            return job;
        }
    }
    return NULL;
}

/* Ranges shrink towards a job's end, so that the workers finish together. */
static void run_range(ulna_pool *pool, queued_job *job, uint32_t worker) {
    const uint32_t first = job->started, left = job->desc.count - first;
    const uint32_t share = left / (4 * pool->worker_count) + 1;
    const uint32_t wanted = share > job->desc.grain ? share : job->desc.grain;
    const uint32_t count = wanted < left ? wanted : left;
    job->started += count;
    pthread_mutex_unlock(&pool->lock);
    job->desc.run(job->desc.context, first, first + count, worker);
    pthread_mutex_lock(&pool->lock);
    job->finished += count;
    if (job->finished == job->desc.count) {
        settle(pool);
    }
}

static void *work(void *argument) {
    ulna_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    const uint32_t worker = ++pool->workers_named;
    while (!pool->closing) {
        queued_job *job = find_work(pool);
        if (job) {
            run_range(pool, job, worker);
        } else {
            pthread_cond_wait(&pool->changed, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Of several waiters only one works. When it leaves, it wakes the others to take over. */
static void wait_locked(ulna_pool *pool, ulna_job_handle handle) {
    bool works = false;
    while (!is_done(pool, handle)) {
        if (!pool->waiter_works) {
            pool->waiter_works = works = true;
        }
        queued_job *job = works ? find_work(pool) : NULL;
        if (job) {
            run_range(pool, job, 0);
        } else {
            pthread_cond_wait(&pool->changed, &pool->lock);
        }
    }
    if (works) {
        pool->waiter_works = false;
        pthread_cond_broadcast(&pool->changed);
    }
}

void ulna_pool_wait(ulna_pool *pool, ulna_job_handle job) {
    pthread_mutex_lock(&pool->lock);
    wait_locked(pool, job);
    pthread_mutex_unlock(&pool->lock);
}

static ulna_job_handle submit(void *user, const ulna_job_desc *job, ulna_job_handle dependency) {
    ulna_pool *pool = user;
    pthread_mutex_lock(&pool->lock);
    while (pool->next - pool->oldest == QUEUE_SIZE) {
        wait_locked(pool, pool->oldest);
    }
    const ulna_job_handle handle = pool->next++;
    pool->jobs[handle % QUEUE_SIZE] = (queued_job){.desc = *job, .dependency = dependency};
    settle(pool);
    pthread_mutex_unlock(&pool->lock);
    return handle;
}

ulna_scheduler ulna_pool_scheduler(ulna_pool *pool) {
    return (ulna_scheduler){submit, pool, pool->worker_count};
}

uint32_t ulna_pool_thread_count(uint32_t thread_count) {
    const int64_t wanted = thread_count ? (int64_t)thread_count : sysconf(_SC_NPROCESSORS_ONLN);
    if (wanted > ULNA_MAX_POOL_THREADS) {
        return ULNA_MAX_POOL_THREADS;
    }
    return wanted < 1 ? 1 : (uint32_t)wanted;
}

ulna_result ulna_pool_create(uint32_t thread_count, ulna_pool **pool, ulna_error *error) {
    ulna_pool *made = *pool = malloc(sizeof *made);
    if (!made) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    *made = (ulna_pool){.worker_count = ulna_pool_thread_count(thread_count),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER,
                        .oldest = 1,
                        .next = 1};
    while (made->thread_count + 1 < made->worker_count &&
           pthread_create(&made->threads[made->thread_count], NULL, work, made) == 0) {
        made->thread_count++;
    }
    return ULNA_OK;
}

void ulna_pool_destroy(ulna_pool *pool) {
    if (!pool) {
        return;
    }
    pthread_mutex_lock(&pool->lock);
    while (pool->oldest < pool->next) {
        wait_locked(pool, pool->oldest);
    }
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->thread_count; i++) {
        pthread_join(pool->threads[i], NULL);
    }
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
