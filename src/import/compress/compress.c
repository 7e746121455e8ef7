/* Sharing a model's clips among threads. */
#include "import/compress/compress.h"

#include "import/base/system.h"
#include "import/compress/clip.h"
#include "ulna/pool.h"

#include <stdlib.h>

typedef struct workshop {
    const ulna_model *model;
    const ulna_skeleton *skeleton;
    const ulna_budget *budget;
    const ulna_build_options *options;
    ulna_bytes *clips;
    double total_work;

    ulna_lock *lock; /* Guards what follows. */
    double work_done;
    uint32_t failed; /* The first clip that failed, so that the message is always the same. */
    ulna_error error;
} workshop;

static double work_of(const ulna_model_clip *clip) {
    double keys = 1;
    for (uint32_t i = 0; i < clip->desc.sampler_count; i++) {
        keys += clip->desc.samplers[i].key_count;
    }
    return keys;
}

typedef struct task {
    workshop *shop;
    double work, share_done;
} task;

static void report(void *context, double share) {
    task *own = context;
    workshop *shop = own->shop;
    if (!shop->options->progress || share <= own->share_done) {
        return;
    }
    ulna_lock_take(shop->lock);
    /* Whole numbers, so that the parts add up to exactly 1. */
    shop->work_done += floor(share * own->work) - floor(own->share_done * own->work);
    own->share_done = share;
    shop->options->progress(shop->options->user, shop->work_done / shop->total_work);
    ulna_lock_release(shop->lock);
}

static bool compress_one(workshop *shop, uint32_t index, ulna_error *error) {
    task own = {shop, work_of(&shop->model->clips[index]), 0};
    ulna_arena arena = {0};
    ulna_job job = {.model = shop->model,
                    .skeleton = shop->skeleton,
                    .budget = shop->budget,
                    .clip = &shop->model->clips[index],
                    .arena = &arena,
                    .error = error,
                    .progress = report,
                    .context = &own};
    const ulna_clip *clip = ulna_compress_clip(&job, shop->options->lossless);
    ulna_bytes *bytes = &shop->clips[index];
    if (clip) {
        bytes->size = ulna_clip_stored_size(clip);
        bytes->data = malloc(bytes->size);
        if (bytes->data) {
            memcpy(bytes->data, clip, bytes->size);
        } else {
            ulna_error_set(error, ULNA_ERROR_MEMORY, "out of memory");
        }
    }
    ulna_arena_release(&arena);
    report(&own, 1);
    return bytes->data != NULL;
}

static void work(const void *context, uint32_t first, uint32_t end, uint32_t worker) {
    workshop *shop = *(workshop *const *)context;
    (void)worker;
    ulna_lock_take(shop->lock);
    for (uint32_t index = first; index < end && index < shop->failed; index++) {
        ulna_lock_release(shop->lock);
        ulna_error error = {0};
        const bool done = compress_one(shop, index, &error);
        ulna_lock_take(shop->lock);
        if (!done && index < shop->failed) {
            shop->failed = index;
            shop->error = error;
        }
    }
    ulna_lock_release(shop->lock);
}

static ulna_result share_out(workshop *shop, ulna_error *error) {
    const uint32_t clips = shop->model->clip_count;
    const uint32_t threads = ulna_pool_thread_count(shop->options->thread_count);
    ulna_pool *pool = NULL;
    const ulna_result result =
        clips ? ulna_pool_create(threads < clips ? threads : clips, &pool, error) : ULNA_OK;
    if (pool) {
        const ulna_job_desc job = {
            .run = work, .context = &shop, .count = clips, .grain = 1, .name = "ulna compress"};
        ulna_pool_wait(pool, ulna_pool_scheduler(pool).submit(pool, &job, 0));
        ulna_pool_destroy(pool);
    }
    return result;
}

ulna_result ulna_compress_clips(const ulna_model *model, const ulna_skeleton *skeleton,
                                const ulna_budget *budget, const ulna_build_options *options,
                                ulna_bytes *clips, ulna_error *error) {
    workshop shop = {.model = model,
                     .skeleton = skeleton,
                     .budget = budget,
                     .options = options,
                     .clips = clips,
                     .lock = ulna_lock_create(),
                     .failed = ULNA_NONE};
    for (uint32_t index = 0; index < model->clip_count; index++) {
        clips[index] = (ulna_bytes){0};
        shop.total_work += work_of(&model->clips[index]);
    }

    if (!shop.lock) {
        return ULNA_FAIL(error, ULNA_ERROR_MEMORY, "out of memory");
    }
    const ulna_result result = share_out(&shop, error);
    ulna_lock_destroy(shop.lock);

    if (shop.failed == ULNA_NONE) {
        return result;
    }
    const char *name = model->clips[shop.failed].desc.name;
    return ULNA_FAIL(error, shop.error.code, "clip %u '%s': %s", shop.failed, name ? name : "",
                     shop.error.message);
}
