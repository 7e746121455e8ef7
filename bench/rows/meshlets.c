/* Posing the bounds of the subject's clusters, and how tight those bounds are. */
#include "rows.h"
#include "runtime/base/algebra.h"

#include <stdlib.h>

enum { POSE_COUNT = 8, SPHERE_STEPS = 200 };

typedef struct posed_clusters {
    demo_cast cast;
    ulna_pose *pose;
    ulna_matrix *model, *palette;
    ulna_sphere *spheres; /* For every mesh's clusters in turn. */
} posed_clusters;

static void choose_pose(void *context, uint64_t run) {
    const posed_clusters *state = context;
    const demo_cast *cast = &state->cast;
    if (cast->clip_count) {
        const uint32_t clip = (uint32_t)(run % POSE_COUNT * cast->clip_count / POSE_COUNT);
        ulna_binding_sample(cast->bindings[clip], demo_random_time(cast, clip, run), state->pose);
    }
    ulna_pose_to_model(cast->skeleton, state->pose, state->model);
    ulna_palette_compute(&cast->skin, state->model, state->palette);
}

static const float *weights_of(const posed_clusters *state, uint32_t mesh) {
    return ulna_mesh_morph_weights(ulna_asset_mesh(state->cast.asset, mesh), state->cast.skeleton,
                                   state->pose);
}

static ulna_meshlets_info describe(const ulna_asset *asset, uint32_t mesh) {
    const ulna_meshlets *meshlets = ulna_asset_meshlets(asset, mesh);
    return meshlets ? ulna_meshlets_describe(meshlets) : (ulna_meshlets_info){0};
}

static void pose_bounds(void *context) {
    const posed_clusters *state = context;
    ulna_sphere *sphere = state->spheres;
    for (uint32_t mesh = 0; mesh < state->cast.mesh_count; mesh++) {
        const ulna_meshlets *meshlets = ulna_asset_meshlets(state->cast.asset, mesh);
        const ulna_meshlets_info info = describe(state->cast.asset, mesh);
        const float *weights = weights_of(state, mesh);
        for (uint32_t i = 0; i < info.cluster_count; i++) {
            *sphere++ = ulna_meshlets_pose_bounds(meshlets, &info.clusters[i].bounds,
                                                  state->palette, weights);
        }
    }
}

/*
 * The radius of the smallest sphere round some points, from below: no sphere's is under the
 * deviation of any weighting of them, and each step moves weight to the farthest.
 */
static float smallest_radius(const ulna_vec3 *points, uint32_t count) {
    ulna_vec3 center = points[0];
    float variance = 0;
    for (int step = 0; step < SPHERE_STEPS; step++) {
        ulna_vec3 out = {0};
        for (uint32_t i = 0; i < count; i++) {
            const ulna_vec3 offset = vec3_sub(points[i], center);
            out = vec3_dot(offset, offset) > vec3_dot(out, out) ? offset : out;
        }
        const float squared = vec3_dot(out, out);
        if (squared <= 1.02F * variance) {
            break;
        }
        const float share = (squared - variance) / (2 * squared);
        variance = (1 - share) * (variance + share * squared);
        center = vec3_add(center, vec3_scale(out, share));
    }
    return sqrtf(variance);
}

/* What the pose's morph weights add to each of a mesh's vertices. */
static const ulna_vec3 *sum_deltas(const posed_clusters *state, uint32_t index, ulna_arena *arena) {
    const ulna_mesh *mesh = ulna_asset_mesh(state->cast.asset, index);
    const ulna_mesh_info info = ulna_mesh_describe(mesh);
    ulna_vec3 *sums = BENCH_NEW(arena, info.vertex_count, ulna_vec3);
    ulna_vec3 *deltas = BENCH_NEW(arena, info.vertex_count, ulna_vec3);
    const float *weights = weights_of(state, index);
    for (uint32_t morph = 0; weights && morph < info.morph_count; morph++) {
        ulna_mesh_read_morph(mesh, morph, &deltas->x, NULL, NULL);
        for (uint32_t i = 0; i < info.vertex_count; i++) {
            sums[i] = vec3_add(sums[i], vec3_scale(deltas[i], weights[morph]));
        }
    }
    return sums;
}

typedef struct tightness {
    double ratios, count;
} tightness;

static void judge_mesh(const posed_clusters *state, uint32_t mesh, const ulna_sphere *spheres,
                       tightness *sum) {
    ulna_arena arena = {0};
    const ulna_meshlets *meshlets = ulna_asset_meshlets(state->cast.asset, mesh);
    const ulna_meshlets_info info = describe(state->cast.asset, mesh);
    const ulna_vec3 *deltas = sum_deltas(state, mesh, &arena);
    for (uint32_t i = 0; i < info.cluster_count; i++) {
        const ulna_range range = info.clusters[i].vertices;
        ulna_vec3 points[ULNA_CLUSTER_VERTICES] = {{0}};
        for (uint32_t k = 0; k < range.count; k++) {
            const ulna_cluster_vertex vertex = ulna_meshlets_vertex(meshlets, &info.clusters[i], k);
            const ulna_vec3 morphed =
                info.morph_indices
                    ? vec3_add(vertex.position, deltas[info.morph_indices[range.first + k]])
                    : vertex.position;
            for (int j = 0; j < ULNA_CLUSTER_INFLUENCES; j++) {
                const ulna_vec3 moved =
                    matrix_apply_point(&state->palette[vertex.slots[j]], morphed);
                points[k] = vec3_add(points[k], vec3_scale(moved, vertex.weights[j]));
            }
            if (vec3_distance(points[k], spheres[i].center) > spheres[i].radius) {
                bench_fail("a vertex of mesh %u lies outside the bounds of cluster %u", mesh, i);
            }
        }
        const float exact = smallest_radius(points, range.count);
        sum->ratios += exact > 0 ? spheres[i].radius / exact : 0;
        sum->count += exact > 0;
    }
    ulna_arena_release(&arena);
}

static double mean_ratio(posed_clusters *state) {
    tightness sum = {0};
    for (uint32_t run = 0; run < POSE_COUNT; run++) {
        choose_pose(state, run);
        pose_bounds(state);
        const ulna_sphere *spheres = state->spheres;
        for (uint32_t mesh = 0; mesh < state->cast.mesh_count; mesh++) {
            judge_mesh(state, mesh, spheres, &sum);
            spheres += describe(state->cast.asset, mesh).cluster_count;
        }
    }
    return sum.count > 0 ? sum.ratios / sum.count : 1;
}

void bench_meshlet_rows(bench_session *bench) {
    if (!bench_wants(bench, "meshlets/bounds")) {
        return;
    }
    const ulna_bytes asset = bench_build_to_draw(bench->subject);
    posed_clusters state = {.cast = bench_open(&bench->arena, asset)};
    uint32_t count = 0;
    for (uint32_t mesh = 0; mesh < state.cast.mesh_count; mesh++) {
        count += describe(state.cast.asset, mesh).cluster_count;
    }
    if (count > 0) {
        state.pose = bench_pose(&bench->arena, state.cast.skeleton);
        state.model = BENCH_NEW(&bench->arena, state.cast.joint_count, ulna_matrix);
        state.palette = BENCH_NEW(&bench->arena, state.cast.skin.slot_count, ulna_matrix);
        state.spheres = BENCH_NEW(&bench->arena, count, ulna_sphere);
        bench_measure(bench, &(bench_row){.name = "meshlets/bounds",
                                          .unit = "cluster",
                                          .units = count,
                                          .ulna = {.state = &state, .run = pose_bounds},
                                          .before_run = choose_pose,
                                          .context = &state,
                                          .figures = {{"radius_over_exact", mean_ratio(&state)}}});
    }
    ulna_arena_release(&bench->arena);
    free(asset.data);
}
