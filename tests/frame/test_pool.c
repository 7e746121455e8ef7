/* The thread pool. The items' memory is not guarded, so ThreadSanitizer checks the ordering. */
#include "support/check.h"
#include "ulna/pool.h"

#include <pthread.h>
#include <stdatomic.h>

enum { JOBS = 700, MOST_ITEMS = 40 };

typedef struct step {
    const struct step *before;
    atomic_bool *busy; /* For each worker. */
    ulna_job_handle handle;
    uint32_t count;
    uint32_t runs[MOST_ITEMS];
    bool in_order[MOST_ITEMS];
} step;

/* An empty job passes its dependency on. */
static bool is_finished(const step *job) {
    while (job && job->count == 0) {
        job = job->before;
    }
    for (uint32_t i = 0; job && i < job->count; i++) {
        if (job->runs[i] != 1 || !job->in_order[i]) {
            return false;
        }
    }
    return true;
}

static void run_step(const void *context, uint32_t first, uint32_t end, uint32_t worker) {
    step *job = *(step *const *)context;
    /* Relaxed, so as to lend the pool no ordering. */
    const bool alone = !atomic_exchange_explicit(&job->busy[worker], true, memory_order_relaxed);
    for (uint32_t i = first; i < end; i++) {
        job->runs[i]++;
        job->in_order[i] = alone && is_finished(job->before);
    }
    atomic_store_explicit(&job->busy[worker], false, memory_order_relaxed);
}

typedef struct client {
    ulna_pool *pool;
    atomic_bool *busy;
    uint64_t seed;
    uint32_t early_waits;
    step steps[JOBS];
    step *contexts[JOBS];
} client;

/* More jobs than the queue holds, in a random tree, with a wait now and then. */
static void *submit_tree(void *argument) {
    client *own = argument;
    const ulna_scheduler scheduler = ulna_pool_scheduler(own->pool);
    for (uint32_t i = 0; i < JOBS; i++) {
        const uint32_t back = random_below(&own->seed, 6);
        step *job = own->contexts[i] = &own->steps[i];
        *job = (step){.before = back && back <= i ? job - back : NULL, .busy = own->busy};
        job->count = random_below(&own->seed, 4) ? random_below(&own->seed, MOST_ITEMS) : 0;
        const ulna_job_desc desc = {.run = run_step,
                                    .context = &own->contexts[i],
                                    .count = job->count,
                                    .grain = random_below(&own->seed, 8)};
        job->handle =
            scheduler.submit(scheduler.user, &desc, job->before ? job->before->handle : 0);
        if (i > JOBS / 2 && random_below(&own->seed, 20) == 0) {
            const step *awaited = &own->steps[i - random_below(&own->seed, i) / (i % 2 ? 1 : 50)];
            ulna_pool_wait(own->pool, awaited->handle);
            own->early_waits += !is_finished(awaited);
        }
    }
    return NULL;
}

static void every_item_runs_once_after_its_dependency(void **state) {
    for (uint32_t threads = 1; threads <= 5; threads++) {
        ulna_pool *pool;
        assert_int_equal(ulna_pool_create(threads, &pool, NULL), ULNA_OK);
        assert_int_equal(ulna_pool_scheduler(pool).worker_count, threads);
        ulna_pool_wait(pool, 0);
        atomic_bool *busy = calloc(threads, sizeof *busy);
        client *clients = test_memory(2 * sizeof *clients);
        for (uint32_t i = 0; i < 2; i++) {
            clients[i] = (client){.pool = pool, .busy = busy, .seed = threads * 2 + i};
        }
        pthread_t other;
        assert_int_equal(pthread_create(&other, NULL, submit_tree, &clients[1]), 0);
        submit_tree(&clients[0]);
        pthread_join(other, NULL);
        ulna_pool_destroy(pool);
        free(busy);
        for (uint32_t i = 0; i < 2 * JOBS; i++) {
            assert_true(is_finished(&clients[i % 2].steps[i / 2]));
        }
        assert_int_equal(clients[0].early_waits + clients[1].early_waits, 0);
    }
}

static void meet(const void *context, uint32_t first, uint32_t end, uint32_t worker) {
    pthread_barrier_wait(*(pthread_barrier_t *const *)context);
}

/* With fewer threads at work than were asked for, this would never end. */
static void all_threads_work_at_once(void **state) {
    enum { THREADS = 4 };
    pthread_barrier_t barrier, *context = &barrier;
    pthread_barrier_init(&barrier, NULL, THREADS);
    ulna_pool *pool;
    assert_int_equal(ulna_pool_create(THREADS, &pool, NULL), ULNA_OK);
    const ulna_job_desc job = {.run = meet, .context = &context, .count = THREADS};
    ulna_pool_wait(pool, ulna_pool_scheduler(pool).submit(pool, &job, 0));
    ulna_pool_destroy(pool);
    assert_int_equal(pthread_barrier_destroy(&barrier), 0);
}

static void the_thread_count_is_held_within_its_limits(void **state) {
    assert_in_range(ulna_pool_thread_count(0), 1, ULNA_MAX_POOL_THREADS);
    assert_int_equal(ulna_pool_thread_count(UINT32_MAX), ULNA_MAX_POOL_THREADS);
    ulna_pool_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_runs_once_after_its_dependency),
        cmocka_unit_test(all_threads_work_at_once),
        cmocka_unit_test(the_thread_count_is_held_within_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
