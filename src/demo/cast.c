#include "demo/cast.h"

#include "import/model/model.h"
#include "runtime/base/algebra.h"

#include <strings.h>

enum { CACHE_LINE = 64 };

void *demo_allocate(ulna_arena *arena, size_t count, size_t size, ulna_error *error) {
    const size_t spare = size ? (CACHE_LINE + size - 1) / size : 0;
    char *memory = ulna_arena_allocate(arena, count + spare, size, error);
    return memory ? memory + (-(uintptr_t)memory & (CACHE_LINE - 1)) : NULL;
}

ulna_pose *demo_pose(const ulna_skeleton *skeleton, ulna_arena *arena, ulna_error *error) {
    void *memory = demo_allocate(arena, ulna_pose_size(skeleton), 1, error);
    return memory ? ulna_pose_create(skeleton, memory) : NULL;
}

static ulna_result bind_clips(demo_cast *cast, ulna_arena *arena, ulna_error *error) {
    cast->bindings = ULNA_NEW(arena, cast->clip_count, const ulna_binding *, error);
    ulna_result result = cast->bindings ? ULNA_OK : ulna_failure(error);
    for (uint32_t i = 0; i < cast->clip_count && result == ULNA_OK; i++) {
        const ulna_clip *clip = ulna_asset_clip(cast->asset, i);
        const size_t size = ulna_binding_size(clip, cast->skeleton);
        void *memory = demo_allocate(arena, size, 1, error);
        result = memory ? ulna_binding_create(clip, cast->skeleton, memory, size,
                                              &cast->bindings[i], NULL, error)
                        : ulna_failure(error);
    }
    return result;
}

static ulna_result bind_skin_at_rest(demo_cast *cast, ulna_arena *arena, ulna_error *error) {
    uint16_t *joints = ULNA_NEW(arena, cast->joint_count, uint16_t, error);
    ulna_matrix *binds = demo_allocate(arena, cast->joint_count, sizeof *binds, error);
    if (!joints || !binds) {
        return ulna_failure(error);
    }
    ulna_pose_to_model(cast->skeleton, ulna_skeleton_rest_pose(cast->skeleton), binds);
    for (uint32_t i = 0; i < cast->joint_count; i++) {
        const ulna_matrix rest = binds[i];
        if (!ulna_matrix_invert(&rest, &binds[i])) {
            binds[i] = ULNA_MATRIX_IDENTITY;
        }
        joints[i] = (uint16_t)i;
    }
    cast->skin = (ulna_skin){joints, binds, cast->joint_count};
    return ULNA_OK;
}

static uint32_t find_clip(const demo_cast *cast, const char *name) {
    for (uint32_t i = 0; i < cast->clip_count; i++) {
        if (strcasecmp(ulna_clip_name(ulna_asset_clip(cast->asset, i)), name) == 0) {
            return i;
        }
    }
    return ULNA_NONE;
}

ulna_result demo_cast_create(const ulna_asset *asset, ulna_arena *arena, demo_cast *cast,
                             ulna_error *error) {
    *cast = (demo_cast){.asset = asset,
                        .skeleton = ulna_asset_skeleton(asset),
                        .skin = ulna_asset_skin(asset),
                        .joint_count = ulna_skeleton_joint_count(ulna_asset_skeleton(asset)),
                        .clip_count = ulna_asset_clip_count(asset),
                        .mesh_count = ulna_asset_mesh_count(asset)};
    for (uint32_t i = 0; i < cast->mesh_count; i++) {
        cast->vertex_count += ulna_mesh_describe(ulna_asset_mesh(asset, i)).vertex_count;
    }

    const uint32_t walk = find_clip(cast, "walk");
    const uint32_t run = find_clip(cast, "run");
    const bool has_both = walk != ULNA_NONE && run != ULNA_NONE;
    cast->blended[0] = has_both ? walk : 0;
    cast->blended[1] = has_both ? run : cast->clip_count > 1;

    const ulna_result result = bind_clips(cast, arena, error);
    return result == ULNA_OK && cast->mesh_count == 0 ? bind_skin_at_rest(cast, arena, error)
                                                      : result;
}

static ulna_time duration_of(const demo_cast *cast, uint32_t clip) {
    return ulna_clip_duration(ulna_asset_clip(cast->asset, clip));
}

ulna_time demo_loop(const demo_cast *cast, uint32_t clip, ulna_time time) {
    const ulna_time duration = duration_of(cast, clip);
    return duration ? time % duration : 0;
}

ulna_time demo_random_time(const demo_cast *cast, uint32_t clip, uint64_t seed) {
    return (ulna_time)(demo_random(seed) * (double)duration_of(cast, clip));
}

double demo_random(uint64_t seed) {
    for (int round = 0; round < 3; round++) {
        seed = (seed + 1) * UINT64_C(0x9E3779B97F4A7C15);
        seed ^= seed >> 29;
    }
    return (double)(seed >> 11) * 0x1p-53;
}
