#include "demo/crowd.h"

#include "import/model/model.h"

/* A character draws three random numbers: where it starts in each clip, and its weight. */
static uint64_t seed_of(uint32_t character, uint32_t draw) {
    return (uint64_t)character * 3 + draw;
}

ulna_result demo_crowd_create(const demo_cast *cast, uint32_t count, uint32_t frame_count,
                              ulna_arena *arena, demo_crowd *crowd, ulna_error *error) {
    *crowd = (demo_crowd){.cast = cast, .count = count, .frame_count = frame_count};
    for (int i = 0; i < 2; i++) {
        crowd->times[i] = ULNA_NEW(arena, (size_t)count * frame_count, ulna_time, error);
        crowd->poses[i] = demo_pose(cast->skeleton, arena, error);
        if (!crowd->times[i] || !crowd->poses[i]) {
            return ulna_failure(error);
        }
    }
    const size_t slots = (size_t)count * cast->skin.slot_count;
    crowd->weights = ULNA_NEW(arena, count, float, error);
    crowd->model = demo_allocate(arena, cast->joint_count, sizeof(ulna_matrix), error);
    crowd->palettes = demo_allocate(arena, slots, sizeof(ulna_matrix), error);
    if (!crowd->weights || !crowd->model || !crowd->palettes) {
        return ulna_failure(error);
    }
    /* Never 0 or 1, so that nobody gets to skip a clip. */
    for (uint32_t i = 0; i < count; i++) {
        crowd->weights[i] = (float)(0.05 + 0.9 * demo_random(seed_of(i, 2)));
    }
    demo_crowd_seek(crowd, 0);
    return ULNA_OK;
}

void demo_crowd_seek(demo_crowd *crowd, uint64_t first_frame) {
    const demo_cast *cast = crowd->cast;
    for (uint32_t layer = 0; layer < 2 && cast->clip_count; layer++) {
        const uint32_t clip = cast->blended[layer];
        for (uint32_t i = 0; i < crowd->count; i++) {
            const ulna_time start = demo_random_time(cast, clip, seed_of(i, layer));
            for (size_t frame = 0; frame < crowd->frame_count; frame++) {
                const ulna_time played = (ulna_time)(first_frame + frame) * DEMO_STEP;
                crowd->times[layer][frame * crowd->count + i] =
                    demo_loop(cast, clip, start + played);
            }
        }
    }
}

static void blend_clips(const demo_crowd *crowd, size_t moment, float weight) {
    const demo_cast *cast = crowd->cast;
    for (int i = 0; i < 2; i++) {
        ulna_binding_sample(cast->bindings[cast->blended[i]], crowd->times[i][moment],
                            crowd->poses[i]);
    }
    const ulna_pose_layer layers[2] = {{crowd->poses[0], 1 - weight, NULL},
                                       {crowd->poses[1], weight, NULL}};
    ulna_pose_blend(cast->skeleton, layers, 2, crowd->poses[0]);
}

void demo_crowd_play(const demo_crowd *crowd) {
    const demo_cast *cast = crowd->cast;
    for (size_t frame = 0; frame < crowd->frame_count; frame++) {
        for (size_t i = 0; i < crowd->count; i++) {
            if (cast->clip_count) {
                blend_clips(crowd, frame * crowd->count + i, crowd->weights[i]);
            }
            ulna_pose_to_model(cast->skeleton, crowd->poses[0], crowd->model);
            ulna_palette_compute(&cast->skin, crowd->model,
                                 crowd->palettes + i * cast->skin.slot_count);
        }
    }
}

ulna_result demo_vertices_create(const demo_cast *cast, ulna_arena *arena, demo_vertices *vertices,
                                 ulna_error *error) {
    *vertices = (demo_vertices){cast, ULNA_NEW(arena, cast->mesh_count, const ulna_mesh *, error),
                                ULNA_NEW(arena, cast->mesh_count, ulna_skinning, error)};
    if (!vertices->meshes || !vertices->outputs) {
        return ulna_failure(error);
    }
    for (uint32_t i = 0; i < cast->mesh_count; i++) {
        vertices->meshes[i] = ulna_asset_mesh(cast->asset, i);
        const uint32_t count = ulna_mesh_describe(vertices->meshes[i]).vertex_count;
        ulna_skinning *output = &vertices->outputs[i];
        output->raw_normals = true;
        output->positions = demo_allocate(arena, count, sizeof(ulna_vec3), error);
        output->normals = demo_allocate(arena, count, sizeof(ulna_vec3), error);
        if (!output->positions || !output->normals) {
            return ulna_failure(error);
        }
    }
    return ULNA_OK;
}

void demo_vertices_skin(const demo_vertices *vertices, const ulna_matrix *palette) {
    for (uint32_t i = 0; i < vertices->cast->mesh_count; i++) {
        ulna_skinning skinning = vertices->outputs[i];
        skinning.palette = palette;
        ulna_mesh_skin(vertices->meshes[i], &skinning);
    }
}
