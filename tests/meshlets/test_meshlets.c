/* The hierarchy, held against the mesh that it was built from. */
#include "runtime/base/algebra.h"
#include "runtime/meshlets/format.h"
#include "support/tube.h"

static const tube_desc tubes[] = {
    {.rings = 120, .sides = 24, .joints = 4, .morphs = true},
    {.rings = 60, .sides = 20, .joints = 3, .faceted = true, .dressed = true},
    {.rings = 330, .sides = 4, .joints = 300, .influences = 4},
    {.rings = 8, .sides = 300, .joints = 1}};

typedef struct subject {
    const ulna_asset *asset;
    const ulna_mesh *mesh;
    const ulna_meshlets *meshlets;
    ulna_meshlets_info info;
    uint32_t vertex_count, triangle_count;
    ulna_vec3 *deltas[2];
    uint32_t *cut, cut_count;
    ulna_meshlets_view view;
    float morph_weights[2];
} subject;

static subject *open_subject(const ulna_asset *asset) {
    subject *it = test_memory(sizeof *it);
    *it = (subject){asset, ulna_asset_mesh(asset, 0), ulna_asset_meshlets(asset, 0), .cut = NULL};
    assert_non_null(it->meshlets);
    it->info = ulna_meshlets_describe(it->meshlets);
    const ulna_mesh_info mesh = ulna_mesh_describe(it->mesh);
    it->vertex_count = mesh.vertex_count;
    it->triangle_count = mesh.index_count / 3;
    for (uint32_t i = 0; i < mesh.morph_count; i++) {
        it->deltas[i] = test_memory(mesh.vertex_count * sizeof(ulna_vec3));
        ulna_mesh_read_morph(it->mesh, i, (float *)it->deltas[i], NULL, NULL);
    }
    it->cut = test_memory(it->info.cluster_count * sizeof *it->cut);
    return it;
}

static subject *tube(uint32_t index) {
    static subject *built[COUNT_OF(tubes)];
    return built[index] ? built[index]
                        : (built[index] = open_subject(tube_build(tube_model(tubes[index]))));
}

static void pose(subject *it, uint64_t *seed, double degrees, bool uneven) {
    for (int i = 0; i < 2; i++) {
        it->morph_weights[i] = uneven ? random_between(seed, -2, 2) : 1;
    }
    it->view = (ulna_meshlets_view){
        .palette = tube_palette(it->asset, tube_pose(it->asset, seed, degrees, uneven)),
        .morph_weights = it->morph_weights};
}

/* Returns the triangles in the cut. */
static uint32_t cut(subject *it, float error, float slope) {
    it->view.error = error;
    it->view.error_slope = slope;
    it->cut_count = ulna_meshlets_select(it->meshlets, &it->view, it->cut);
    uint32_t count = 0;
    for (uint32_t i = 0; i < it->cut_count; i++) {
        count += it->info.clusters[it->cut[i]].triangles.count;
    }
    return count;
}

static ulna_vec3 skin_vertex(const subject *it, const ulna_cluster *cluster, uint32_t index) {
    const ulna_cluster_vertex vertex = ulna_meshlets_vertex(it->meshlets, cluster, index);
    ulna_vec3 position = vertex.position, sum = {0};
    for (int i = 0; i < 2 && it->deltas[i]; i++) {
        const ulna_vec3 delta =
            it->deltas[i][it->info.morph_indices[cluster->vertices.first + index]];
        position = vec3_add(position, vec3_scale(delta, it->morph_weights[i]));
    }
    for (int i = 0; i < ULNA_CLUSTER_INFLUENCES; i++) {
        const ulna_vec3 moved = matrix_apply_point(&it->view.palette[vertex.slots[i]], position);
        sum = vec3_add(sum, vec3_scale(moved, vertex.weights[i]));
    }
    return sum;
}

/* The cut's posed triangles, as three corners each. The caller frees them. */
static ulna_vec3 *skin_cut(const subject *it) {
    ulna_vec3 *corners = malloc(3 * sizeof *corners * it->triangle_count), *end = corners;
    for (uint32_t i = 0; i < it->cut_count; i++) {
        const ulna_cluster *cluster = &it->info.clusters[it->cut[i]];
        for (uint32_t k = 0; k < 3 * cluster->triangles.count; k++) {
            const uint32_t triangle = it->info.triangles[cluster->triangles.first + k / 3];
            *end++ = skin_vertex(it, cluster, triangle_corner(triangle, k % 3));
        }
    }
    return corners;
}

static ulna_vec3 *skin_mesh(const subject *it) {
    ulna_vec3 *positions = test_memory(it->vertex_count * sizeof *positions);
    ulna_mesh_skin(it->mesh,
                   &(ulna_skinning){.palette = it->view.palette,
                                    .morph_weights = it->morph_weights,
                                    .scratch = test_memory(ulna_mesh_scratch_size(it->mesh)),
                                    .positions = (float *)positions});
    return positions;
}

typedef struct edge {
    ulna_vec3 from, to;
} edge;

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, sizeof(edge));
}

/* In a closed surface, the edges are the same set when all are reversed: to the bit. */
static bool is_watertight(const ulna_vec3 *corners, size_t triangle_count) {
    const size_t count = 3 * triangle_count;
    edge *edges = malloc(2 * count * sizeof *edges + 1), *reversed = edges + count;
    for (size_t i = 0; i < count; i++) {
        edges[i] = (edge){corners[i], corners[i / 3 * 3 + (i + 1) % 3]};
        reversed[i] = (edge){edges[i].to, edges[i].from};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    qsort(reversed, count, sizeof *edges, compare_edges);
    const bool closed = memcmp(edges, reversed, count * sizeof *edges) == 0;
    free(edges);
    return closed;
}

static bool cut_is_watertight(const subject *it, uint32_t triangle_count) {
    ulna_vec3 *corners = skin_cut(it);
    const bool closed = is_watertight(corners, triangle_count);
    free(corners);
    return closed;
}

/* A group may be simplified only if all of those below it are. */
static uint32_t cut_at_random(subject *it, uint64_t *seed) {
    bool *kept = calloc(it->info.group_count + 1, sizeof *kept);
    const uint32_t rarity = 2 + random_below(seed, 2 * it->info.group_count);
    for (uint32_t group = 0; group < it->info.group_count; group++) {
        kept[group] = random_below(seed, rarity) == 0;
        for (uint32_t i = 0; i < it->info.cluster_count; i++) {
            const ulna_cluster *cluster = &it->info.clusters[i];
            kept[group] |= cluster->replaced_by == group && cluster->made_by != ULNA_NONE &&
                           kept[cluster->made_by];
        }
    }
    uint32_t count = it->cut_count = 0;
    for (uint32_t i = 0; i < it->info.cluster_count; i++) {
        const ulna_cluster *cluster = &it->info.clusters[i];
        if ((cluster->made_by == ULNA_NONE || !kept[cluster->made_by]) &&
            (cluster->replaced_by == ULNA_NONE || kept[cluster->replaced_by])) {
            it->cut[it->cut_count++] = i;
            count += cluster->triangles.count;
        }
    }
    free(kept);
    return count;
}

static void every_cut_is_watertight_in_any_pose(void **state) {
    uint64_t seed = 1;
    for (uint32_t i = 0; i < COUNT_OF(tubes); i++) {
        subject *it = tube(i);
        for (int trial = 0; trial < 10; trial++) {
            pose(it, &seed, 90, trial % 2);
            assert_true(cut_is_watertight(it, cut_at_random(it, &seed)));
            it->view.eye = random_vec3(&seed, -1.5F, 1.5F);
            assert_true(cut_is_watertight(it, cut(it, 0, powf(10, random_between(&seed, -3, -1)))));
        }
        const uint32_t all = cut(it, 0, 0);
        assert_false(cut_is_watertight(it, all - 1));
    }
}

static void detail_falls_with_distance_within_one_mesh(void **state) {
    uint64_t seed = 2;
    subject *it = open_subject(tube_build(tube_model((tube_desc){400, 20, .joints = 6})));
    pose(it, &seed, 10, false);
    it->view.eye = (ulna_vec3){0.3F, 0, 0};
    cut(it, 0, 0.004F);
    uint32_t halves[2] = {0};
    for (uint32_t i = 0; i < it->cut_count; i++) {
        const ulna_cluster *cluster = &it->info.clusters[it->cut[i]];
        halves[cluster->bounds.sphere.center.y > TUBE_LENGTH / 2] += cluster->triangles.count;
    }
    assert_true(halves[0] > 2 * halves[1] && halves[1] > 0);
}

static ulna_vec3 sum_of_corners(const ulna_vec3 *corners) {
    return vec3_add(vec3_add(corners[0], corners[1]), corners[2]);
}

static void full_detail_is_the_skinned_mesh(void **state) {
    uint64_t seed = 3;
    for (uint32_t i = 0; i < COUNT_OF(tubes); i++) {
        subject *it = tube(i);
        pose(it, &seed, 120, true);
        assert_int_equal(cut(it, 0, 0), it->triangle_count);
        const ulna_vec3 *positions = skin_mesh(it);
        const uint32_t *indices = ulna_mesh_describe(it->mesh).indices;
        ulna_vec3 *corners = skin_cut(it);
        for (uint32_t k = 0; k < 3 * it->triangle_count; k += 3 * 17) {
            const ulna_vec3 wanted[] = {positions[indices[k]], positions[indices[k + 1]],
                                        positions[indices[k + 2]]};
            float nearest = FLT_MAX;
            for (uint32_t m = 0; m < 3 * it->triangle_count; m += 3) {
                nearest = fminf(nearest,
                                vec3_distance(sum_of_corners(corners + m), sum_of_corners(wanted)));
            }
            assert_near(nearest / 3, 0, TUBE_LENGTH / 10000);
        }
        free(corners);
    }
}

static void pages_and_streams_hold_every_attribute(void **state) {
    const subject *it =
        open_subject(tube_build(tube_model((tube_desc){50, 50, 3, .dressed = true})));
    assert_true(it->info.vertex_count > ULNA_PAGE_VERTICES && !it->info.morph_indices);
    for (const ulna_cluster *cluster = it->info.clusters;
         cluster < it->info.clusters + it->info.cluster_count; cluster++) {
        for (uint32_t i = 0; cluster->made_by == ULNA_NONE && i < cluster->vertices.count; i++) {
            const ulna_cluster_vertex vertex = ulna_meshlets_vertex(it->meshlets, cluster, i);
            const size_t at = cluster->vertices.first + i;
            const double along = vertex.position.y / TUBE_LENGTH, angle = 2 * M_PI * vertex.uv[0];
            assert_near(vertex.uv[1], along, 1e-5);
            assert_near(vertex.normal.x, cos(angle), 1e-4);
            assert_near(vertex.normal.z, -sin(angle), 1e-4);
            assert_near(it->info.colors[4 * at] * it->info.grid.color_step, along, 1e-4);
            assert_near(it->info.second_uvs[2 * at], 3 * along, 1e-5);
            assert_near(vertex.tangent[0], -sin(angle), 2e-4);
            assert_near(vertex.tangent[3], along > 0.499 ? -1 : 1, 0);
        }
    }
}

static float distance_to_edge(ulna_vec3 point, ulna_vec3 from, ulna_vec3 to) {
    const ulna_vec3 along = vec3_sub(to, from);
    const float share = vec3_dot(vec3_sub(point, from), along) / vec3_dot(along, along);
    return vec3_distance(point, vec3_add(from, vec3_scale(along, fminf(fmaxf(share, 0), 1))));
}

static float distance_to_triangle(ulna_vec3 point, const ulna_vec3 *c) {
    const ulna_vec3 normal = vec3_cross(vec3_sub(c[1], c[0]), vec3_sub(c[2], c[0]));
    float nearest = FLT_MAX;
    bool inside = true;
    for (int i = 0; i < 3; i++) {
        const ulna_vec3 to = c[(i + 1) % 3];
        inside &= vec3_dot(vec3_cross(vec3_sub(to, c[i]), vec3_sub(point, c[i])), normal) > 0;
        nearest = fminf(nearest, distance_to_edge(point, c[i], to));
    }
    return inside ? fabsf(vec3_dot(vec3_sub(point, c[0]), normal)) / vec3_length(normal) : nearest;
}

/* The tube is straight and smooth when bound, so only weights and morphs can keep its rings. */
static void coarse_levels_keep_to_their_error_when_bent_and_morphed(void **state) {
    uint64_t seed = 4;
    for (uint32_t i = 0; i < 2; i++) {
        subject *it = tube(i);
        for (int step = 0; step < 3; step++) {
            const float error = 0.015F * (float)(1 << step);
            pose(it, &seed, 120, false);
            const uint32_t count = cut(it, error, 0);
            const ulna_vec3 *positions = skin_mesh(it);
            ulna_vec3 *corners = skin_cut(it);
            float worst = 0;
            for (uint32_t vertex = 0; vertex < it->vertex_count; vertex += 7) {
                float nearest = FLT_MAX;
                for (uint32_t k = 0; k < count && nearest > worst; k++) {
                    nearest =
                        fminf(nearest, distance_to_triangle(positions[vertex], corners + 3 * k));
                }
                worst = fmaxf(worst, nearest);
            }
            free(corners);
            assert_near(worst, 0, error);
            assert_true(step < 2 || count < it->triangle_count / 5);
        }
    }
}

static void seams_do_not_stop_simplification(void **state) {
    uint64_t seed = 5;
    for (uint32_t i = 0; i < COUNT_OF(tubes); i++) {
        pose(tube(i), &seed, 0, false);
        assert_in_range(cut(tube(i), FLT_MAX, 0), 0, 24);
    }
}

static void bounds_hold_every_vertex_and_are_tight(void **state) {
    uint64_t seed = 6;
    for (uint32_t trial = 0; trial < 6 * COUNT_OF(tubes); trial++) {
        subject *it = tube(trial % COUNT_OF(tubes));
        pose(it, &seed, 150, trial >= COUNT_OF(tubes));
        const ulna_sphere whole = ulna_meshlets_pose_bounds(it->meshlets, &it->info.bounds,
                                                            it->view.palette, it->morph_weights);
        double ratios = 0;
        for (const ulna_cluster *cluster = it->info.clusters;
             cluster < it->info.clusters + it->info.cluster_count; cluster++) {
            const ulna_sphere posed = ulna_meshlets_pose_bounds(
                it->meshlets, &cluster->bounds, it->view.palette, it->morph_weights);
            ulna_vec3 low = skin_vertex(it, cluster, 0), high = low;
            for (uint32_t i = 0; i < cluster->vertices.count; i++) {
                const ulna_vec3 at = skin_vertex(it, cluster, i);
                assert_true(vec3_distance(at, posed.center) <= posed.radius);
                assert_true(vec3_distance(at, whole.center) <= whole.radius);
                low = vec3_min(low, at);
                high = vec3_max(high, at);
            }
            const ulna_vec3 span = vec3_sub(high, low); /* No sphere is under half of a side. */
            ratios += 2 * posed.radius / fmaxf(span.x, fmaxf(span.y, span.z));
        }
        assert_true(trial >= COUNT_OF(tubes) || ratios / it->info.cluster_count < 2);
    }
}

/* F25 */
static void bounds_follow_a_moved_and_scaled_joint(void **state) {
    ulna_model *model = fixture_model(1, 8, 1);
    for (int i = 0; i < 8; i++) {
        model->meshes->positions[i] = (ulna_vec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        model->meshes->weights[i] = 1;
    }
    const subject *it = open_subject(tube_build(model));
    const ulna_matrix posed = {{{3, 0, 0, 10}, {0, 3, 0, 0}, {0, 0, 3, 0}}};
    const ulna_sphere sphere =
        ulna_meshlets_pose_bounds(it->meshlets, &it->info.clusters->bounds, &posed, NULL);
    assert_vec3(sphere.center, 10, 0, 0);
    assert_true(sphere.radius >= 3 * sqrt(3) && sphere.radius < 5.2);
}

static const char *classic_reason(ulna_model *model) {
    ulna_bytes bytes;
    ulna_build_report report;
    ulna_error error;
    assert_ok(ulna_model_build(model, NULL, &bytes, &report, &error), &error);
    const char *reason = report.classic_reasons[0];
    assert_int_equal(ulna_asset_meshlets(bytes.data, 0) == NULL, reason != NULL);
    free(bytes.data);
    ulna_model_destroy(model);
    return reason ? reason : "";
}

static void what_pages_cannot_hold_takes_the_classic_path(void **state) {
    const tube_desc many = {20, 6, .joints = 12, .influences = 8, .dressed = true};
    assert_non_null(strstr(classic_reason(tube_model(many)), "four influences"));

    ulna_model *model = tube_model(many);
    for (uint32_t i = 0; i < 8 * model->meshes->vertex_count; i++) {
        model->meshes->weights[i] = i % 8 < 2 || i % 8 > 5 ? 1e-5F : 1;
    }
    assert_string_equal(classic_reason(model), "");

    const tube_desc plain = {20, 6, .joints = 3, .dressed = true};
    model = tube_model(plain);
    model->meshes->skinning = ULNA_SKINNING_DUAL_QUATERNION;
    assert_non_null(strstr(classic_reason(model), "dual quaternions"));
    model = tube_model(plain);
    model->materials[0].alpha_mode = model->materials[1].alpha_mode = ULNA_ALPHA_BLEND;
    assert_non_null(strstr(classic_reason(model), "blend"));
    model = tube_model(plain);
    model->meshes->uvs[0][20] = 1e5F;
    assert_non_null(strstr(classic_reason(model), "texture coordinates"));
}

static void a_blended_part_keeps_its_border(void **state) {
    uint64_t seed = 7;
    ulna_model *model = tube_model((tube_desc){40, 12, 3, .dressed = true});
    model->materials[0].alpha_mode = ULNA_ALPHA_BLEND;
    subject *it = open_subject(tube_build(model));
    assert_int_equal(it->info.parts[0].count, 0);
    pose(it, &seed, 0, false);
    const uint32_t count = cut(it, FLT_MAX, 0);
    const ulna_mesh_info mesh = ulna_mesh_describe(it->mesh);
    const ulna_vec3 *positions = skin_mesh(it);
    ulna_vec3 *corners = skin_cut(it);
    assert_true(count < 60);
    for (uint32_t i = 0; i < mesh.parts[0].index_count; i++) {
        const ulna_vec3 at = positions[mesh.indices[i]];
        corners[3 * count + i] = at;
        for (uint32_t k = 0; k < 3 * count + i; k++) {
            corners[3 * count + i] =
                vec3_distance(corners[k], at) < 1e-4F ? corners[k] : corners[3 * count + i];
        }
    }
    assert_true(is_watertight(corners, count + mesh.parts[0].index_count / 3));
    free(corners);
}

/* Loose, repeated and collapsed triangles, with weights and morphs scattered over 300 joints. */
static void a_soup_keeps_all_its_triangles(void **state) {
    uint64_t seed = 8;
    ulna_model *model = fixture_model(300, 1500, 4);
    fixture_randomize(model, 2, &seed);
    for (uint32_t i = 600; i < model->meshes->index_count; i++) {
        model->meshes->indices[i] = random_below(&seed, i < 900 ? 3 : 40);
    }
    subject *it = open_subject(tube_build(model));
    pose(it, &seed, 90, false);
    assert_int_equal(cut(it, 0, 0), it->triangle_count);
    assert_true(cut(it, FLT_MAX, 0) < it->triangle_count / 2);
}

static void the_same_model_gives_the_same_bytes(void **state) {
    const ulna_asset *again = tube_build(tube_model(tubes[1]));
    assert_int_equal(ulna_asset_stored_size(again), ulna_asset_stored_size(tube(1)->asset));
    assert_memory_equal(again, tube(1)->asset, ulna_asset_stored_size(again));
}

/* The sanitizers watch every access. */
static void damaged_meshlets_are_refused_or_safe(void **state) {
    uint64_t seed = 9;
    subject *it =
        open_subject(tube_build(tube_model((tube_desc){6, 5, 3, .dressed = true, .morphs = true})));
    pose(it, &seed, 30, false);
    const size_t size = it->info.size;
    uint32_t *words = memcpy(test_memory(size), it->meshlets, size), refused = 0;
    it->meshlets = (const ulna_meshlets *)words;
    for (size_t trial = 0; trial < size; trial++) {
        const uint32_t before = words[trial / 4];
        const uint32_t changes[] = {before + 1, UINT32_MAX, before ^ 1U << random_below(&seed, 32),
                                    0};
        words[trial / 4] = changes[trial % 4];
        if (ulna_meshlets_validate(it->meshlets, size, it->asset, NULL) == ULNA_OK) {
            it->info = ulna_meshlets_describe(it->meshlets);
            cut(it, 0, 0.1F);
            for (const ulna_cluster *cluster = it->info.clusters;
                 cluster < it->info.clusters + it->info.cluster_count; cluster++) {
                ulna_meshlets_pose_bounds(it->meshlets, &cluster->bounds, it->view.palette,
                                          it->morph_weights);
                for (uint32_t k = 0; k < 3 * cluster->triangles.count; k++) {
                    skin_vertex(it, cluster,
                                triangle_corner(
                                    it->info.triangles[cluster->triangles.first + k / 3], k % 3));
                }
            }
        } else {
            refused++;
        }
        words[trial / 4] = before;
    }
    assert_true(refused > size / 10);
    assert_int_not_equal(ulna_meshlets_validate(it->meshlets, size - 8, it->asset, NULL), ULNA_OK);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_is_watertight_in_any_pose),
        cmocka_unit_test(detail_falls_with_distance_within_one_mesh),
        cmocka_unit_test(full_detail_is_the_skinned_mesh),
        cmocka_unit_test(pages_and_streams_hold_every_attribute),
        cmocka_unit_test(coarse_levels_keep_to_their_error_when_bent_and_morphed),
        cmocka_unit_test(seams_do_not_stop_simplification),
        cmocka_unit_test(bounds_hold_every_vertex_and_are_tight),
        cmocka_unit_test(bounds_follow_a_moved_and_scaled_joint),
        cmocka_unit_test(what_pages_cannot_hold_takes_the_classic_path),
        cmocka_unit_test(a_blended_part_keeps_its_border),
        cmocka_unit_test(a_soup_keeps_all_its_triangles),
        cmocka_unit_test(the_same_model_gives_the_same_bytes),
        cmocka_unit_test(damaged_meshlets_are_refused_or_safe)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
