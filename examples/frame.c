/* A crowd through the frame, on a pool of threads, into a renderer that only keeps a list. */
#include "hero.h"

#include <ulna/pool.h>

enum { CROWD = 100, FRAMES = 60, FRAMES_IN_FLIGHT = 2 };

typedef struct draw_list {
    ulna_offer draws[CROWD];
    uint32_t count;
} draw_list;

static void forget_draws(void *user) {
    ((draw_list *)user)->count = 0;
}

static bool add_draw(void *user, const ulna_offer *offer) {
    draw_list *list = user;
    list->draws[list->count++] = *offer;
    return true;
}

int main(int argc, char **argv) {
    ulna_error error;
    const ulna_asset *asset = hero_asset(argc, argv);
    const ulna_animator *animator = character_create((ulna_animator_desc){.asset = asset}).animator;
    const ulna_figure_desc look = {.asset = asset};
    const ulna_figure *figure;
    size_t size = ulna_figure_size(&look);
    require(!ulna_figure_create(&look, take(size), size, &figure, &error), error.message);

    static ulna_character crowd[CROWD];
    for (uint32_t i = 0; i < CROWD; i++) {
        ulna_logic *logic = ulna_logic_create(animator, take(ulna_logic_size(animator)));
        const ulna_play how = {.speed = 1 + i / 100.0};
        require(!ulna_player_play(animator, logic, "walk", &how, &error), error.message);
        /* Handles count from 1, so the first character here is joined to nothing. */
        crowd[i] = (ulna_character){
            .object = {.handle = i, .figure = figure}, .animator = animator, .logic = logic};
    }

    ulna_pool *pool;
    require(!ulna_pool_create(0, &pool, &error), error.message);
    static draw_list list;
    const size_t ring_size =
        ulna_frame_ring_size(CROWD * ulna_figure_upload_size(figure), FRAMES_IN_FLIGHT);
    ulna_matrix *ring = take(ring_size); /* A game maps this from its GPU. */
    const ulna_frame_desc desc = {.ring = ring,
                                  .ring_size = ring_size,
                                  .frames_in_flight = FRAMES_IN_FLIGHT,
                                  .classic = {forget_draws, add_draw, &list},
                                  .scheduler = ulna_pool_scheduler(pool)};
    ulna_update update = {.characters = crowd, .character_count = CROWD, .step = STEP};
    size = ulna_frame_size(&desc);
    require(!ulna_frame_create(&desc, take(size), size, &update.frame, &error), error.message);

    ulna_frame_counters counters;
    for (int i = 0; i < FRAMES; i++) {
        ulna_frame_begin(update.frame);
        const ulna_job_handle skinned = ulna_frame_schedule(&update, 0);
        /* Other work fits here. */
        ulna_pool_wait(pool, skinned);
        require(!ulna_frame_end(update.frame, &counters, &error), error.message);
        /* Draw each of list.draws, with its `palette` as a push constant. */
    }
    ulna_pool_destroy(pool);

    printf("%u skinned, %u joined to nothing\n", counters.skinned, counters.unjoined);
    const ulna_offer *last = &list.draws[list.count - 1];
    printf("object %u has %u matrices at %u, and last frame's at %u\n", (unsigned)last->handle,
           last->slot_count, last->palette, last->previous_palette);
}
