#include "psx_fixture.h"

enum { SKIN, MESH, EMPTY, OBJECTS, SECOND = ULNA_PSX_SECOND, TRIANGLES = 30 };

/* Transform 0 is a half turn about Y at x = 1000, written the long way round; 1 is at y = 400. */
static ulna_psx_scene *scene_with(const ulna_psx_cue *cues, uint32_t count) {
    uint64_t seed = 1;
    ulna_psx_scene *scene = psx_new_scene(&seed);
    ulna_psx_object objects[OBJECTS] = {[EMPTY] = psx_object_of(0)};
    for (uint32_t i = SKIN; i <= MESH; i++) {
        const ulna_psx_model_desc desc =
            psx_random_desc(&seed, 20 + 80 * i, TRIANGLES, i == SKIN ? 2 : 0);
        const ulna_psx_model *model = psx_store(&desc);
        objects[i] = psx_object_of(psx_append(scene, model, model->size));
        objects[i].material.flags |= ULNA_PSX_DOUBLE_SIDED;
    }
    ulna_psx_transform goals[] = {psx_at(1000, 0, 0), psx_at(0, 400, 0)};
    memcpy(goals[0].rotation, (const int16_t[]){0, -ULNA_PSX_ONE, 0, -1}, sizeof goals[0].rotation);
    scene->object_count = OBJECTS;
    scene->objects = psx_append(scene, objects, sizeof objects);
    scene->transform_count = COUNT_OF(goals);
    scene->transforms = psx_append(scene, goals, sizeof goals);
    scene->cue_count = count;
    scene->cues = count ? psx_append(scene, cues, count * sizeof *cues) : 0;
    return scene;
}

static ulna_psx_stage stage_of(const ulna_psx_scene *scene) {
    ulna_psx_stage stage;
    ulna_psx_stage_start(&stage, scene, test_memory(ulna_psx_scene_needs(scene).memory),
                         test_memory(ULNA_PSX_FAST_SIZE));
    return stage;
}

typedef struct listing {
    uint32_t count, words[2 * TRIANGLES][9];
} listing;

static listing list_packets(const ulna_psx_stage *stage, const uint32_t *link) {
    listing packets = {0};
    for (; link; link = ulna_psx_stage_next(stage, link)) {
        if (*link >> 24) {
            memcpy(packets.words[packets.count++], link + 1, sizeof packets.words[0]);
        }
    }
    return packets;
}

static listing drawn(ulna_psx_stage *stage) {
    return list_packets(stage, ulna_psx_stage_draw(stage));
}

static void shares_the_scratch_and_sums_the_packets(void **state) {
    const ulna_psx_needs needs = ulna_psx_scene_needs(scene_with(NULL, 0));
    assert_int_equal(needs.scratch, 100 * 12);
    assert_int_equal(needs.packets, ULNA_PSX_SPARE_PACKETS + 2 * TRIANGLES * 40);

    const ulna_psx_model large = {.triangle_count = 4096};
    ulna_psx_needs many = {0};
    for (uint32_t i = 0; i < 40000; i++) {
        ulna_psx_needs_add(&many, &large, &(ulna_psx_material){0});
    }
    assert_int_equal(many.memory, UINT32_MAX);
}

static void a_frame_outlives_the_next(void **state) {
    ulna_psx_stage stage = stage_of(scene_with(NULL, 0));
    const uint32_t *first = ulna_psx_stage_draw(&stage);
    const listing before = list_packets(&stage, first);
    assert_int_equal(before.count, 2 * TRIANGLES);
    ulna_psx_stage_advance(&stage, 5);
    const listing next = drawn(&stage), after = list_packets(&stage, first);
    assert_memory_not_equal(&before, &next, sizeof before);
    assert_memory_equal(&before, &after, sizeof before);
}

static void cues_fall_between_frames(void **state) {
    const ulna_psx_cue cues[] = {
        {0, MESH, ULNA_PSX_CUE_ENABLE, 0, 0, 0},
        {0, MESH, ULNA_PSX_CUE_PLAY, 0, 0, 0},
        {100, SKIN, ULNA_PSX_CUE_PLAY, 1, PSX_WAVE, 0},
        {200, SKIN, ULNA_PSX_CUE_SPEED, 0, 2 * ULNA_PSX_UNIT, 0},
        {300, SKIN, ULNA_PSX_CUE_PAUSE, 0, 0, 0},
        {2000, SKIN, ULNA_PSX_CUE_SEEK, 0, SECOND / 2 - 10, 0},
        {2000, SKIN, ULNA_PSX_CUE_LOOP, 0, 0, 0},
        {2000, SKIN, ULNA_PSX_CUE_RESUME, 0, 0, 0},
        {3000, SKIN, ULNA_PSX_CUE_STOP, 0, 0, 0},
    };
    for (uint32_t video = 0; video < 2; video++) {
        ulna_psx_scene *scene = scene_with(cues, COUNT_OF(cues));
        scene->video = video;
        ulna_psx_stage stage = stage_of(scene);
        const ulna_psx_animator *animator = &stage.actors[SKIN].animator;
        assert_int_equal(drawn(&stage).count, TRIANGLES);
        ulna_psx_stage_advance(&stage, 1);
        assert_int_equal(animator->current.clip, PSX_WAVE);
        assert_int_equal(animator->current.time, 300);
        ulna_psx_stage_advance(&stage, 1);
        assert_int_equal(animator->state, ULNA_PSX_FINISHED);
        ulna_psx_stage_advance(&stage, 1);
        assert_int_equal(animator->state, ULNA_PSX_STOPPED);
    }
}

static void moves_evenly_and_the_short_way_round(void **state) {
    const ulna_psx_cue cues[] = {{0, EMPTY, ULNA_PSX_CUE_MOVE, 0, 0, 2 * 65724},
                                 {10, ULNA_PSX_CAMERA, ULNA_PSX_CUE_MOVE, 0, 1, 0}};
    ulna_psx_stage stage = stage_of(scene_with(cues, COUNT_OF(cues)));
    ulna_psx_stage_advance(&stage, 60);
    const ulna_psx_transform halfway = ulna_psx_stage_transform(&stage, EMPTY);
    assert_int_equal(halfway.position[0], 500);
    assert_near(halfway.rotation[1], ULNA_PSX_ONE * sqrt(0.5), 2);
    assert_near(halfway.rotation[3], ULNA_PSX_ONE * sqrt(0.5), 2);
    assert_int_equal(ulna_psx_stage_transform(&stage, ULNA_PSX_CAMERA).position[1], 400);
    ulna_psx_stage_advance(&stage, 600);
    assert_int_equal(ulna_psx_stage_transform(&stage, EMPTY).position[0], 1000);
}

static void repeats_its_cues(void **state) {
    const ulna_psx_cue cue = {500, SKIN, ULNA_PSX_CUE_PLAY, 0, PSX_WALK, 0};
    ulna_psx_scene *scene = scene_with(&cue, 1);
    scene->cue_period = 7000;
    ulna_psx_stage stage = stage_of(scene);
    for (uint32_t blanks = 1; blanks < 30; blanks++) {
        ulna_psx_stage_advance(&stage, blanks);
        assert_int_equal(stage.actors[SKIN].animator.current.time, (stage.time - 500) % 7000);
    }
}

static void recorded_cues_replay_to_the_same_packets_at_any_step(void **state) {
    enum { STEPS = 40 };
    uint64_t seed = 2;
    for (uint32_t round = 0; round < 20; round++) {
        ulna_psx_stage live = stage_of(scene_with(NULL, 0));
        ulna_psx_cue cues[STEPS];
        for (uint32_t i = 0; i < STEPS; i++) {
            const uint8_t kind = (uint8_t)random_below(&seed, ULNA_PSX_CUE_MOVE + 1);
            const bool wide = kind == ULNA_PSX_CUE_SPEED || kind == ULNA_PSX_CUE_SEEK;
            cues[i] = (ulna_psx_cue){
                live.time, SKIN, kind, i % 2, random_below(&seed, wide ? 200000 : 2), 20000};
            ulna_psx_stage_apply(&live, &cues[i]);
            for (uint32_t blank = 0; blank < 3; blank++) {
                ulna_psx_stage_advance(&live, 1);
            }
        }
        ulna_psx_stage replay = stage_of(scene_with(cues, STEPS));
        ulna_psx_stage_advance(&replay, 3 * STEPS);
        const listing got = drawn(&replay), want = drawn(&live);
        assert_memory_equal(&got, &want, sizeof want);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_the_scratch_and_sums_the_packets),
        cmocka_unit_test(a_frame_outlives_the_next),
        cmocka_unit_test(cues_fall_between_frames),
        cmocka_unit_test(moves_evenly_and_the_short_way_round),
        cmocka_unit_test(repeats_its_cues),
        cmocka_unit_test(recorded_cues_replay_to_the_same_packets_at_any_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
