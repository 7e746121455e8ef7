#include "demo/timing.h"

#include "demo/clock.h"
#include "demo/crowd.h"

enum { MOST_FRAMES = 120, MOST_SECONDS = 2 };

static void add_frame(demo_cost *cost, uint32_t frame_count, double seconds) {
    cost->fastest = frame_count == 1 || seconds < cost->fastest ? seconds : cost->fastest;
    cost->mean += (seconds - cost->mean) / frame_count;
}

static void time_frames(demo_crowd *crowd, const demo_vertices *vertices, demo_timing *timing) {
    const double deadline = demo_wall_seconds() + MOST_SECONDS;
    do {
        demo_crowd_seek(crowd, timing->frame_count++);
        const double start = demo_wall_seconds();
        demo_crowd_play(crowd);
        const double played = demo_wall_seconds();
        for (size_t i = 0; i < crowd->count; i++) {
            demo_vertices_skin(vertices, crowd->palettes + i * crowd->cast->skin.slot_count);
        }
        const double skinned = demo_wall_seconds();
        add_frame(&timing->playing, timing->frame_count, played - start);
        add_frame(&timing->skinning, timing->frame_count, skinned - played);
        add_frame(&timing->both, timing->frame_count, skinned - start);
    } while (timing->frame_count < MOST_FRAMES && demo_wall_seconds() < deadline);
}

ulna_result demo_time_crowd(const ulna_asset *asset, uint32_t count, demo_timing *timing,
                            ulna_error *error) {
    ulna_arena arena = {0};
    demo_cast cast;
    demo_crowd crowd;
    demo_vertices vertices;
    ulna_result result = demo_cast_create(asset, &arena, &cast, error);
    result = result ? result : demo_crowd_create(&cast, count, 1, &arena, &crowd, error);
    result = result ? result : demo_vertices_create(&cast, &arena, &vertices, error);
    if (result == ULNA_OK) {
        *timing = (demo_timing){.vertex_count = cast.vertex_count};
        for (int i = 0; i < 2 && cast.clip_count; i++) {
            timing->clips[i] = ulna_clip_name(ulna_asset_clip(asset, cast.blended[i]));
        }
        time_frames(&crowd, &vertices, timing);
    }
    ulna_arena_release(&arena);
    return result;
}
