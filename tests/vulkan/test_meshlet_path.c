/* The meshlet path, against the CPU, against the other paths, and against known answers. */
#include "runtime/base/algebra.h"
#include "support/tube.h"
#include "ulna/meshlets.h"
#include "vulkan/random_rig.h"

enum { PIXELS = GPU_SIDE * GPU_SIDE, CROWD = 4, TEXELS = 16 };

static void play(gpu_scene *scene, ulna_character *characters, uint32_t count) {
    gpu_play(scene, (ulna_update){.characters = characters, .character_count = count});
}

static ulna_draw_report report_of(const gpu_scene *scene) {
    ulna_draw_report report;
    ulna_error error;
    assert_ok(ulna_renderer_report(scene->renderer, &report, &error), &error);
    return report;
}

static void bend(const ulna_asset *asset, uint64_t *seed, bool uneven, ulna_pose *pose) {
    ulna_pose_copy(tube_pose(asset, seed, 120, uneven), pose);
    float *weights = ulna_pose_edit_properties(pose);
    const ulna_mesh *tube = ulna_asset_mesh(asset, ulna_asset_mesh_count(asset) - 1);
    for (uint32_t i = 0; i < ulna_mesh_describe(tube).morph_count; i++) {
        weights[i] = random_between(seed, -1, 2);
    }
}

static void check_vertices(tube_desc desc) {
    uint64_t seed = desc.joints;
    gpu_scene scene = gpu_scene_of(tube_build(tube_model(desc)), 2);
    const uint32_t count = ulna_mesh_describe(ulna_asset_mesh(scene.asset, 0)).vertex_count;
    ulna_pose *pose;
    ulna_character pair[] = {gpu_character(&scene, ULNA_PATH_CLASSIC, NULL, NULL),
                             gpu_character(&scene, ULNA_PATH_MESHLET, NULL, &pose)};
    pair[0].own_pose = pose;
    skinned before = {0};
    for (int frame = 0; frame < 3; frame++) {
        bend(scene.asset, &seed, frame > 0, pose);
        play(&scene, pair, 2);
        assert_true(scene.counters.skinned == 2 && scene.counters.virtualized == 1);
        const ulna_drawn_vertex *got = gpu_vertices(&scene, pair[1].object.handle, 0);
        const skinned want = skinned_on_cpu(scene.asset, pose);
        before = frame ? before : want;
        for (uint32_t i = 0; i < count; i++) {
            assert_near(vec3_distance(got[i].position, want.positions[i]), 0, TUBE_LENGTH / 1000);
            assert_near(
                vec3_distance(got[i].motion, vec3_sub(want.positions[i], before.positions[i])), 0,
                TUBE_LENGTH / 1000);
            assert_near(vec3_distance(got[i].normal, want.normals[i]), 0, 2e-3);
            for (uint32_t k = 0; desc.dressed && k < 4; k++) {
                assert_near(got[i].tangent[k], want.tangents[4 * i + k], 2e-3);
            }
        }
        before = want;
        /* Pages round their numbers, so these did not come from the classic path's buffers. */
        assert_memory_not_equal(got, gpu_vertices(&scene, pair[0].object.handle, 0),
                                count * sizeof *got);
    }
}

static void vertices_match_the_cpu(void **state) {
    check_vertices((tube_desc){40, 12, .joints = 5, .influences = 3, .faceted = true});
    check_vertices((tube_desc){10, 30, .joints = 1, .dressed = true});
}

static void three_hundred_joints_match_the_cpu(void **state) {
    check_vertices(
        (tube_desc){330, 5, .joints = 300, .influences = 4, .dressed = true, .morphs = true});
}

/* Its left half is clear. */
static void add_texture(ulna_model *model) {
    uint8_t texels[TEXELS * TEXELS][4];
    for (uint32_t i = 0; i < TEXELS * TEXELS; i++) {
        const uint32_t x = i % TEXELS, y = i / TEXELS;
        memcpy(
            texels[i],
            (uint8_t[]){(uint8_t)(x * 16), (x + y) % 2 ? 250 : 90, 255, x < TEXELS / 2 ? 0 : 255},
            4);
    }
    ulna_bytes png;
    ulna_error error;
    assert_ok(ulna_picture_encode_png(&(ulna_picture){texels[0], TEXELS, TEXELS}, &png, &error),
              &error);
    model->image_count = model->texture_count = 1;
    model->images = FIXTURE_NEW(model, 1, ulna_image);
    model->textures = FIXTURE_NEW(model, 1, ulna_texture);
    *model->images = (ulna_image){"Checks", "image/png",
                                  memcpy(test_memory(png.size), png.data, png.size), png.size};
    free(png.data);
}

/*
 * A morphed tube that is part normal-mapped and part masked and double-sided, and beside it a
 * rigid one, of fine flat faces, of which a part blends.
 */
static const ulna_asset *two_tubes(void) {
    static const ulna_asset *asset;
    if (asset) {
        return asset;
    }
    ulna_model *model =
        tube_model((tube_desc){60, 20, .joints = 4, .dressed = true, .morphs = true});
    ulna_model *rigid =
        tube_model((tube_desc){4, 400, .joints = 1, .faceted = true, .dressed = true});
    add_texture(model);
    ulna_material materials[] = {model->materials[0], model->materials[1], model->materials[0],
                                 model->materials[1]};
    materials[0].textures[ULNA_TEXTURE_NORMAL].texture = 0;
    materials[0].textures[ULNA_TEXTURE_NORMAL].uv_set = 1;
    materials[1].textures[ULNA_TEXTURE_BASE_COLOR].texture = 0;
    materials[1].alpha_mode = ULNA_ALPHA_MASK;
    materials[1].double_sided = true;
    materials[2].alpha_mode = ULNA_ALPHA_BLEND;
    materials[2].base_color[3] = 0.6F;
    ulna_model_mesh *meshes = FIXTURE_NEW(model, 2, ulna_model_mesh);
    meshes[0] = *model->meshes;
    meshes[1] = *rigid->meshes;
    meshes[1].parts[0].material = 2;
    meshes[1].parts[1].material = 3;
    model->nodes[1].mesh = 1;
    model->nodes[1].rest.translation.x = 0.6F;
    model->materials = materials;
    model->material_count = COUNT_OF(materials);
    model->meshes = meshes;
    model->mesh_count = 2;
    asset = tube_build(model);
    ulna_model_destroy(rigid);
    return asset;
}

typedef struct crowd {
    gpu_scene scene;
    ulna_character characters[CROWD];
    ulna_pose *poses[CROWD];
    ulna_matrix worlds[CROWD];
} crowd;

static crowd *crowd_on(ulna_render_path path) {
    crowd *all = test_memory(sizeof *all);
    all->scene = gpu_scene_of(two_tubes(), CROWD);
    for (int i = 0; i < CROWD; i++) {
        all->characters[i] = gpu_character(&all->scene, path, &all->worlds[i], &all->poses[i]);
    }
    return all;
}

static ulna_matrix looking_at_the_middle(uint64_t *seed, float distance) {
    const ulna_quat turn = random_rotation(seed);
    return ulna_matrix_from_transform(
        &(ulna_transform){quat_rotate(turn, (ulna_vec3){0, 0, distance}), turn, {1, 1, 1}});
}

/* Every other character is mirrored. Cameras and suns often cut through the crowd. */
static void shuffle(crowd *all, uint64_t seed) {
    for (int i = 0; i < CROWD; i++) {
        bend(all->scene.asset, &seed, i > 0, all->poses[i]);
        ulna_transform place = {.translation = random_vec3(&seed, -1, 1)};
        place.rotation = random_rotation(&seed);
        place.scale = random_vec3(&seed, 0.7F, 2);
        place.scale.x *= i % 2 ? -1 : 1;
        all->worlds[i] = ulna_matrix_from_transform(&place);
    }
    const float reach = random_between(&seed, 0.7F, 2.5F);
    ulna_view *view = &all->scene.view;
    view->sun = (ulna_viewpoint){{.orthographic = true, .xmag = reach, .ymag = reach, .zfar = 6},
                                 looking_at_the_middle(&seed, 5)};
    view->camera.lens =
        random_below(&seed, 4) ? (ulna_camera){.yfov = 0.8F, .znear = 0.3F} : view->sun.lens;
    view->camera.place = looking_at_the_middle(&seed, random_between(&seed, 1.5F, 5));
}

static uint32_t colors_apart(const uint32_t *a, const uint32_t *b) {
    uint32_t count = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        bool apart = false;
        for (int shift = 0; shift < 32; shift += 8) {
            apart |= abs((int)(a[i] >> shift & 255) - (int)(b[i] >> shift & 255)) > 2;
        }
        count += apart;
    }
    return count;
}

static void the_three_paths_draw_the_same(void **state) {
    enum { TRIALS = 6 };
    const uint32_t *colors[TRIALS];
    const float *shadows[TRIALS];
    for (ulna_render_path path = ULNA_PATH_CLASSIC; path <= ULNA_PATH_CPU; path++) {
        crowd *all = crowd_on(path);
        for (uint32_t trial = 0; trial < TRIALS; trial++) {
            shuffle(all, trial + 1);
            play(&all->scene, all->characters, CROWD);
            assert_int_equal(report_of(&all->scene).clusters_drawn > 0, path == ULNA_PATH_MESHLET);
            const float *depths = gpu_shadows(&all->scene);
            if (path == ULNA_PATH_CLASSIC) {
                colors[trial] = gpu_colors(&all->scene);
                shadows[trial] = depths;
                continue;
            }
            uint32_t apart = 0, covered = 0;
            for (size_t i = 0; i < PIXELS; i++) {
                apart += fabsf(depths[i] - shadows[trial][i]) > 1e-3F;
                covered += depths[i] < 1;
            }
            assert_in_range(apart, 0, covered / 100);
            assert_in_range(colors_apart(gpu_colors(&all->scene), colors[trial]), 0, PIXELS / 100);
        }
    }
}

static void culling_changes_no_pixel(void **state) {
    crowd *all = crowd_on(ULNA_PATH_MESHLET);
    uint64_t drawn[2] = {0};
    for (uint32_t trial = 0; trial < 18; trial++) {
        shuffle(all, 100 + trial);
        all->scene.view.lod_pixels = (float)(trial % 3);
        const uint32_t *colors[2];
        const float *shadows[2];
        for (int off = 0; off < 2; off++) {
            all->scene.view.without_culling = off;
            play(&all->scene, all->characters, CROWD);
            colors[off] = gpu_colors(&all->scene);
            shadows[off] = gpu_shadows(&all->scene);
            drawn[off] += report_of(&all->scene).clusters_drawn;
        }
        assert_memory_equal(colors[0], colors[1], PIXELS * sizeof **colors);
        assert_memory_equal(shadows[0], shadows[1], PIXELS * sizeof **shadows);
    }
    assert_true(drawn[0] < drawn[1] * 9 / 10);
}

/* The CPU's cuts are known to be watertight. */
static void the_gpu_picks_the_clusters_that_the_cpu_does(void **state) {
    uint64_t seed = 3;
    gpu_scene scene =
        gpu_scene_of(tube_build(tube_model((tube_desc){200, 16, .joints = 6, .morphs = true})), 1);
    const ulna_meshlets *meshlets = ulna_asset_meshlets(scene.asset, 0);
    const ulna_meshlets_info info = ulna_meshlets_describe(meshlets);
    uint32_t *chosen = test_memory(info.cluster_count * sizeof *chosen);
    ulna_pose *pose;
    ulna_character character = gpu_character(&scene, ULNA_PATH_MESHLET, NULL, &pose);
    scene.view.without_culling = true;
    scene.view.lod_pixels = 1;
    uint64_t fewest = UINT64_MAX, most = 0;
    for (int trial = 0; trial < 16; trial++) {
        bend(scene.asset, &seed, trial % 2, pose);
        scene.view.camera =
            (ulna_viewpoint){{.yfov = 1, .znear = 0.1F},
                             looking_at_the_middle(&seed, 0.3F * powf(1.35F, (float)trial))};
        play(&scene, &character, 1);
        const ulna_meshlets_view view = {.palette = tube_palette(scene.asset, pose),
                                         .morph_weights = ulna_pose_properties(pose),
                                         .eye = matrix_column(&scene.view.camera.place, 3),
                                         .error_slope = 2 * tanf(0.5F) / GPU_SIDE};
        const uint32_t count = ulna_meshlets_select(meshlets, &view, chosen);
        uint64_t triangles = 0;
        for (uint32_t i = 0; i < count; i++) {
            triangles += info.clusters[chosen[i]].triangles.count;
        }
        const ulna_draw_report report = report_of(&scene);
        assert_int_equal(report.clusters, info.cluster_count);
        assert_int_equal(report.clusters_drawn, count);
        assert_int_equal(report.triangles, triangles);
        fewest = triangles < fewest ? triangles : fewest;
        most = triangles > most ? triangles : most;
    }
    assert_true(fewest < most / 10);
}

static const uint32_t *tinted(const ulna_asset *asset, ulna_render_path path, ulna_tint tint) {
    const ulna_matrix large = {{{20, 0, 0, 0}, {0, 6, 0, -6}, {0, 0, 20, 0}}};
    gpu_scene scene = gpu_scene_of(asset, 1);
    ulna_character character = gpu_character(&scene, path, &large, NULL);
    scene.view.tint = tint;
    play(&scene, &character, 1);
    return gpu_colors(&scene);
}

static void overlays_show_weights_and_clusters(void **state) {
    const ulna_asset *asset = tube_build(tube_model((tube_desc){40, 20, .joints = 5}));
    const uint32_t *plain = tinted(asset, ULNA_PATH_MESHLET, ULNA_TINT_NONE);
    const uint32_t *weights = tinted(asset, ULNA_PATH_MESHLET, ULNA_TINT_WEIGHTS);
    const uint32_t *clusters = tinted(asset, ULNA_PATH_MESHLET, ULNA_TINT_CLUSTERS);
    assert_in_range(colors_apart(weights, tinted(asset, ULNA_PATH_CLASSIC, ULNA_TINT_WEIGHTS)), 0,
                    PIXELS / 100);
    assert_true(colors_apart(clusters, plain) > PIXELS / 5);
    assert_true(colors_apart(clusters, weights) > PIXELS / 5);
}

typedef struct patch {
    gpu_scene scene;
    ulna_character character;
    ulna_pose *pose;
} patch;

/* One triangle on one joint. If `delta` is not zero, a target moves it so far along X. */
static patch patch_of(const ulna_vec3 corners[3], ulna_vec3 normal, float delta) {
    ulna_model *model = fixture_model(1, 3, 1);
    ulna_model_mesh *mesh = model->meshes;
    ulna_vec3 deltas[] = {{delta, 0, 0}, {delta, 0, 0}, {delta, 0, 0}};
    mesh->morphs = &(ulna_model_morph){.count = 3, .vertices = mesh->indices, .positions = deltas};
    mesh->morph_count = delta != 0;
    for (int i = 0; i < 3; i++) {
        mesh->positions[i] = corners[i];
        mesh->normals[i] = normal;
        mesh->weights[i] = 1;
    }
    patch made = {.scene = gpu_scene_of(tube_build(model), 1)};
    made.character = gpu_character(&made.scene, ULNA_PATH_MESHLET, NULL, &made.pose);
    return made;
}

/* Returns the clusters that the camera drew. */
static uint64_t draw_posed(patch *it, ulna_transform joint) {
    ulna_pose_set_joint(it->pose, 0, &joint);
    play(&it->scene, &it->character, 1);
    return report_of(&it->scene).clusters_drawn;
}

static bool shows_at(const gpu_scene *scene, float x, float y) {
    const uint32_t *colors = gpu_colors(scene);
    return colors[gpu_pixel_at(x, y)] != colors[gpu_pixel_at(-GPU_REACH, y)];
}

static void views_that_see_only_the_posed_place_draw_it(void **state) {
    patch it = patch_of((ulna_vec3[]){{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}}, (ulna_vec3){0, 0, 1}, 0);
    ulna_view *view = &it.scene.view;
    view->camera.lens.xmag = view->camera.lens.ymag = 2;
    view->camera.place.m[0][3] = 10;
    view->sun = view->camera;
    assert_int_equal(draw_posed(&it, ULNA_TRANSFORM_IDENTITY), 0);
    assert_int_equal(draw_posed(&it, (ulna_transform){{10, 0, 0}, ULNA_QUAT_IDENTITY, {3, 3, 3}}),
                     1);
    assert_true(shows_at(&it.scene, 4, 0) && gpu_shadows(&it.scene)[gpu_pixel_at(4, 0)] < 1);
}

static void a_cone_turns_with_its_cluster(void **state) {
    patch it =
        patch_of((ulna_vec3[]){{-1, -1, 0}, {0, 1, 0}, {1, -1, 0}}, (ulna_vec3){0, 0, -1}, 0);
    for (int perspective = 0; perspective < 2; perspective++) {
        ulna_transform joint = ULNA_TRANSFORM_IDENTITY;
        assert_int_equal(draw_posed(&it, joint), 0);
        assert_true(gpu_shadows(&it.scene)[gpu_pixel_at(0, 0)] < 1);
        joint.rotation = rotation_degrees(180, 0, 1, 0);
        assert_int_equal(draw_posed(&it, joint), 1);
        assert_true(shows_at(&it.scene, 0, 0));
        assert_int_equal(
            draw_posed(&it, (ulna_transform){{0, 0, 0}, ULNA_QUAT_IDENTITY, {1, 1, -1}}), 1);
        assert_true(shows_at(&it.scene, 0, 0));
        it.scene.view.camera.lens = (ulna_camera){.yfov = 1, .znear = 0.1F};
    }
}

static void bounds_follow_a_morph_of_any_weight(void **state) {
    patch it =
        patch_of((ulna_vec3[]){{19, -1, 0}, {21, -1, 0}, {20, 1, 0}}, (ulna_vec3){0, 0, 1}, 10);
    assert_int_equal(draw_posed(&it, ULNA_TRANSFORM_IDENTITY), 0);
    *(float *)ulna_pose_edit_properties(it.pose) = -2;
    assert_int_equal(draw_posed(&it, ULNA_TRANSFORM_IDENTITY), 1);
    assert_true(shows_at(&it.scene, 0, 0) && gpu_shadows(&it.scene)[gpu_pixel_at(0, 0)] < 1);
}

static const ulna_vec3 small_triangle[] = {{1, 0, 0}, {1.4F, 0, 0}, {1, 0.4F, 0}};

static void every_pass_morphs_and_then_skins(void **state) {
    patch it = patch_of(small_triangle, (ulna_vec3){0, 0, 1}, 1);
    *(float *)ulna_pose_edit_properties(it.pose) = 0.5F;
    draw_posed(&it, (ulna_transform){{0, 0, 0}, rotation_degrees(90, 0, 0, 1), {1, 1, 1}});
    const ulna_drawn_vertex *got = gpu_vertices(&it.scene, it.character.object.handle, 0);
    for (uint32_t i = 0; i < 3; i++) {
        const ulna_vec3 bound =
            small_triangle[fixture_source_vertex(ulna_asset_mesh(it.scene.asset, 0), i)];
        assert_near(vec3_distance(got[i].position, (ulna_vec3){-bound.y, bound.x + 0.5F, 0}), 0,
                    1e-5);
    }
    /* The right place; then the bind pose, no morph, and a morph after skinning. */
    const float places[][2] = {{-0.06F, 1.56F}, {1.06F, 0.06F}, {-0.06F, 1.06F}, {0.44F, 1.06F}};
    for (uint32_t i = 0; i < COUNT_OF(places); i++) {
        assert_int_equal(shows_at(&it.scene, places[i][0], places[i][1]), i == 0);
        assert_near(gpu_shadows(&it.scene)[gpu_pixel_at(places[i][0], places[i][1])], i ? 1 : 0.5,
                    1e-4);
    }
}

static void normals_stay_square_under_any_scale(void **state) {
    patch it = patch_of(small_triangle, (ulna_vec3){0.70710678F, 0.70710678F, 0}, 0);
    const ulna_vec3 scales[] = {{2, 1, 1}, {0.01F, 0.01F, 0.01F}};
    const ulna_vec3 normals[] = {{0.4472136F, 0.8944272F, 0}, {0.7071068F, 0.7071068F, 0}};
    for (int i = 0; i < 2; i++) {
        draw_posed(&it, (ulna_transform){{0, 0, 0}, ULNA_QUAT_IDENTITY, scales[i]});
        assert_near(vec3_distance(gpu_vertices(&it.scene, it.character.object.handle, 0)->normal,
                                  normals[i]),
                    0, 1e-4);
    }
}

static void a_mesh_without_meshlets_falls_to_the_classic_feature(void **state) {
    gpu_scene scene =
        gpu_scene_of(tube_build(tube_model((tube_desc){20, 6, .joints = 12, .influences = 8})), 1);
    ulna_character character = gpu_character(&scene, ULNA_PATH_MESHLET, NULL, NULL);
    play(&scene, &character, 1);
    assert_true(scene.counters.skinned == 1 && scene.counters.virtualized == 0);
    assert_true(report_of(&scene).clusters == 0 && shows_at(&scene, 0, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GPU_TEST(vertices_match_the_cpu),
        GPU_TEST(three_hundred_joints_match_the_cpu),
        GPU_TEST(the_three_paths_draw_the_same),
        GPU_TEST(culling_changes_no_pixel),
        GPU_TEST(the_gpu_picks_the_clusters_that_the_cpu_does),
        GPU_TEST(overlays_show_weights_and_clusters),
        GPU_TEST(views_that_see_only_the_posed_place_draw_it),
        GPU_TEST(a_cone_turns_with_its_cluster),
        GPU_TEST(bounds_follow_a_morph_of_any_weight),
        GPU_TEST(every_pass_morphs_and_then_skins),
        GPU_TEST(normals_stay_square_under_any_scale),
        GPU_TEST(a_mesh_without_meshlets_falls_to_the_classic_feature)};
    return cmocka_run_group_tests(tests, gpu_open, gpu_close);
}
